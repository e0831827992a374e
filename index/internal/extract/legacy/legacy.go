// Package legacy reads the formats that LibreOffice must first convert: .doc, .rtf,
// .xls, .ppt, .ods and .odp, and WPS's .wps, .et and .dps.
package legacy

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// targets holds the extension that each format is converted to.
var targets = map[string]string{".doc": ".docx", ".rtf": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".ppt": ".pptx", ".odp": ".pptx"}

// WPS writes Microsoft's formats under its own extensions.
var wps = map[string]string{".wps": ".doc", ".et": ".xls", ".dps": ".ppt"}

// Read converts a file as its name says, and reads the outcome with src.Nested.
// A file that is in truth of a format that needs no converting is read as that.
func Read(ctx context.Context, src content.Source) content.Result {
	stem := strings.TrimSuffix(src.Name, path.Ext(src.Name))
	extension := strings.ToLower(path.Ext(src.Name))
	extension = cmp.Or(wps[extension], extension)
	target, format := targets[extension], strings.ToUpper(strings.TrimPrefix(extension, "."))
	if target == "" {
		return (&content.Problem{Reason: content.Unsupported, Cause: "its name does not say its format", Remedy: "rename it to end in .doc, .rtf, .xls, .ppt, .ods or .odp"}).Result()
	}
	found, problem := inspect(format, src.Data)
	if problem != nil {
		return problem.Result()
	}
	if found.readAs != "" {
		return src.Nested(ctx, stem+found.readAs, src.Data)
	}
	if found.is != "" {
		extension, target = found.is, targets[found.is]
	}
	program := find()
	if program == "" {
		return (&content.Problem{
			Reason: content.NeedsOffice,
			Cause:  "reading " + format + " files needs LibreOffice, which is not installed",
			Remedy: "install LibreOffice and run `gloss sync`, or save the file as " + strings.ToUpper(target[1:]),
		}).Result()
	}
	converted, err := convert(ctx, program, src, extension, target)
	switch {
	case err == nil:
		return src.Nested(ctx, stem+target, converted)
	case errors.Is(err, errRefused) && found.encrypted:
		return content.Protected().Result()
	case errors.Is(err, errRefused):
		problem = content.Broken(format, err)
		problem.Remedy += "; if it opens elsewhere, install LibreOffice's Writer, Calc and Impress"
		return problem.Result()
	}
	return (&content.Problem{
		Reason: content.Stopped,
		Cause:  "LibreOffice did not finish converting it (" + err.Error() + ")",
		Remedy: "save it as " + strings.ToUpper(target[1:]) + ", and add that",
	}).Result()
}

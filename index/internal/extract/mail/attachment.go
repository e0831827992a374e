package mail

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/web"
)

// maxLogo is the size in bytes up to which a picture within the body is taken for decoration.
const maxLogo = 40 << 10

// extensions is fixed here because package mime's table differs between machines.
var extensions = map[string]string{
	"application/epub+zip": ".epub",
	"application/json":     ".json",
	"application/msword":   ".doc",
	"application/zip":      ".zip", "application/x-zip-compressed": ".zip", "application/vnd.ms-outlook": ".msg",
	"application/pdf":                         ".pdf",
	"application/rtf":                         ".rtf",
	"application/vnd.ms-excel":                ".xls",
	"application/vnd.ms-powerpoint":           ".ppt",
	"application/vnd.oasis.opendocument.text": ".odt",
	"application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         ".xlsx",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   ".docx",
	"image/bmp": ".bmp", "image/gif": ".gif", "image/jpeg": ".jpg", "image/png": ".png", "image/tiff": ".tif", "image/webp": ".webp",
	"message/delivery-status": ".txt", "message/disposition-notification": ".txt", "message/global": ".eml", "message/rfc822": ".eml",
	"text/csv": ".csv", "text/html": ".html", "text/markdown": ".md", "text/rtf": ".rtf", "text/tab-separated-values": ".tsv",
}

// wordless holds the endings of the media types, and of the file names, that say nothing to a reader.
var wordless = []string{"pkcs7-signature", "pgp-signature", "pgp-keys", "/applefile", "/x-amp-html", "/watch-html", ".p7s", "signature.asc"}

// plausibleExtension tells ".pdf" from the end of "Minutes 4.3.2024".
var plausibleExtension = regexp.MustCompile(`^\.\d?[a-z]\w*$`)

func (p part) fileName() string {
	return cmp.Or(p.parameter("Content-Disposition", "filename"), p.parameter("Content-Type", "name"))
}

// attachmentName returns a name whose extension says how to read the nth attachment.
func (r *reading) attachmentName(p part, n int) string {
	name := r.headerText("an attachment's name", p.fileName())
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	extension := extensions[p.mediaType()]
	if extension == "" && strings.HasPrefix(p.mediaType(), "text/") {
		extension = ".txt"
	}
	switch has := strings.ToLower(path.Ext(name)); {
	case name == "":
		return fmt.Sprintf("unnamed-%d%s", n, extension)
	case !plausibleExtension.MatchString(has), extension == ".eml" && has != extension: // a forwarded message is named by its subject
		return name + extension
	}
	return name
}

// attach reads the nth attachment into the message's document.
func (r *reading) attach(ctx context.Context, b *content.Builder, p part, n int) {
	name, t := r.attachmentName(p, n), p.mediaType()
	if slices.ContainsFunc(wordless, func(end string) bool { return strings.HasSuffix(t, end) || strings.HasSuffix(name, end) }) {
		return
	}
	place := "attachment " + name
	data, err := p.data()
	disposition := p.keyword("Content-Disposition")
	inline := (strings.HasPrefix(t, "image/") || p.header.Has("Content-Id") && slices.Contains([]string{".png", ".gif", ".jpg"}, path.Ext(name))) &&
		(disposition == "inline" || disposition == "" && p.header.Has("Content-Id"))
	if inline && len(data) <= maxLogo {
		return
	}
	if err != nil {
		r.report(place, *content.Broken("mail", err))
	}
	if charset := p.parameter("Content-Type", "charset"); charset != "" && strings.HasPrefix(t, "text/") {
		if text, _, problem := web.Decode(data, charset, ""); problem == nil {
			data = []byte(text)
		}
	}
	var nested content.Result
	if len(data) > 0 {
		nested = r.src.Nested(ctx, name, data)
	}
	for _, problem := range nested.Problems {
		// A picture without words loses nothing.
		if problem.Reason != content.NoText || !strings.HasPrefix(t, "image/") {
			r.report(place, problem)
		}
	}
	r.result.OCRPages += nested.OCRPages
	r.result.Encoding = cmp.Or(r.result.Encoding, nested.Encoding)
	for _, d := range nested.Documents {
		b.Append(name, place, d)
	}
	if len(nested.Documents) == 0 && !inline {
		b.Append(name, place, content.Document{}) // the message can still be found by its name
	}
}

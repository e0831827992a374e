package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) addCommand() *cobra.Command {
	var req engine.AddRequest
	command := &cobra.Command{
		Use:   "add PATH...",
		Short: "Index files, folders or a JSONL corpus",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			if len(paths) == 0 && (!req.Reembed && !req.Multilingual || len(req.Tags)+len(req.Exclude) > 0 || req.OCRLang+req.Encoding != "") {
				return usage("name a file or folder to add")
			}
			req.Paths, req.OnEvent = paths, a.progress.event
			return a.printAdded(e.Add(ctx, req))
		}),
	}
	f := command.Flags()
	readingFlags(command, &req, "")
	f.StringArrayVar(&req.Tags, "tag", nil, "a `key=value`, or a name, for --where to find these paths by (may be repeated)")
	f.BoolVar(&req.Reembed, "reembed", false, "replace vectors that another embedder made")
	f.BoolVar(&req.Multilingual, "multilingual", false, "switch the index to the multilingual embedder")
	return command
}

// readingFlags are those that add shares with ask --from.
func readingFlags(command *cobra.Command, req *engine.AddRequest, when string) {
	command.Flags().StringArrayVar(&req.Exclude, "exclude", nil, when+"leave out what matches this `pattern`, as in .gitignore (may be repeated)")
	decodingFlags(command, &req.Encoding, &req.OCRLang, when)
}

func decodingFlags(command *cobra.Command, encoding, ocrLang *string, when string) {
	f := command.Flags()
	f.StringVar(encoding, "encoding", "", when+"the `name` of the encoding of files that are not UTF-8, such as gb18030 or windows-1252")
	f.StringVar(ocrLang, "ocr-lang", "", when+"Tesseract's `languages` for scans, such as eng+chi_sim")
}

func (a *app) printAdded(r *engine.AddResult, err error) error {
	if err != nil {
		return err
	}
	unread := a.reportSkipped(r.Skipped)
	return cmp.Or(a.print(r, func(p *page) {
		p.line("%s added, %d updated, %d moved, %d unchanged, %d not read; %d removed; %s written, %d embedded.", plural(r.Added, "file"),
			r.Updated, r.Moved, r.Unchanged, r.Unread, r.Removed, plural(r.Passages, "passage"), r.Embedded)
	}), unread)
}

// reportSkipped names what was not read, and returns errUnread if there is any.
func (a *app) reportSkipped(skipped []engine.Skip) error {
	for _, s := range skipped {
		a.progress.say("Not read: %s: %s; %s", shortPath(s.Path), s.Cause, s.Remedy)
	}
	if len(skipped) > 0 {
		return errUnread
	}
	return nil
}

package extract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/archive"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/legacy"
	"github.com/gloss/gloss/index/internal/extract/mail"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/office"
	"github.com/gloss/gloss/index/internal/extract/pdf"
	"github.com/gloss/gloss/index/internal/extract/plain"
	"github.com/gloss/gloss/index/internal/extract/sheet"
	"github.com/gloss/gloss/index/internal/extract/web"
)

type format struct {
	kinds      string // what --type calls it, besides its extensions
	extensions string
	mebibytes  int64
	traits     int
	read       content.Reader
}

const (
	textual = 1 << iota // a file with no text is only empty
	prose               // headings are inferred if it marks none
	typed               // clauses, lists and warnings are found in its text, as in prose
)

var formats = byExtension(
	format{"text txt", ". .txt .text .rst .adoc .org .tex", 64, textual | prose, plain.ReadText},
	format{"text", ".log", 64, textual, plain.ReadText},
	format{"text subtitles", ".srt .vtt .ass .ssa", 64, textual, plain.ReadSubtitles},
	format{"notebook", ".ipynb", 256, textual | typed, plain.ReadNotebook},
	format{"markdown md", ".md .markdown .mdown .mdx", 64, textual | prose, plain.ReadMarkdown},
	format{"jsonl", ".jsonl .ndjson", 512, textual | typed, plain.ReadCorpus},
	format{"json", ".json", 64, textual, plain.ReadJSON},
	format{"code", `.asm .bash .bat .c .cc .cfg .clj .cmake .conf .cpp .cs .css .cu .cxx .dart .erl .ex .exs .f90 .go .gradle .graphql .groovy
		.h .hh .hpp .hs .ini .java .jl .js .jsonc .jsx .kt .kts .lisp .lua .m .mjs .mk .ml .mm .mod .php .pl .properties .proto .ps1 .py .r .rb .rs
		.s .scala .scss .sh .sql .svelte .swift .tf .toml .ts .tsx .vb .vue .xml .yaml .yml .zig .zsh`, 64, textual, plain.ReadCode},
	format{"pdf", ".pdf", 512, prose, pdf.Read},
	format{"word", ".docx .docm .dotx", 512, prose, office.ReadDOCX},
	format{"word", ".odt", 512, prose, office.ReadODT},
	format{"word", ".doc .rtf .wps", 512, 0, legacy.Read},
	format{"slides", ".pptx .pptm .ppsx", 512, typed, office.ReadPPTX},
	format{"slides", ".ppt .odp .dps", 512, 0, legacy.Read},
	format{"sheet", ".xlsx .xlsm", 256, 0, sheet.ReadXLSX},
	format{"sheet", ".xls .ods .et", 256, 0, legacy.Read},
	format{"sheet", ".csv", 128, textual, sheet.ReadCSV},
	format{"sheet tsv", ".tsv .tab", 128, textual, sheet.ReadTSV},
	format{"html", ".html .htm .xhtml", 64, prose, web.ReadHTML},
	format{"html", ".mht .mhtml", 256, prose, mail.ReadMHTML},
	format{"epub", ".epub", 512, typed, web.ReadEPUB},
	format{"mail", ".eml", 256, typed, mail.ReadEML},
	format{"mail", ".msg", 256, typed, mail.ReadMSG},
	format{"mail", ".mbox", 1024, textual | typed, mail.ReadMbox},
	format{"archive", ".zip", 1024, 0, archive.ReadZIP},
	format{"picture", ".png .jpg .jpeg .tif .tiff .bmp .gif .webp", 256, typed, ocr.ReadPicture},
)

// formatOf goes by a file's extension. One without any is text, or a mailbox.
func formatOf(name string, data []byte) format {
	if extension(name) == "" && mail.IsMailbox(data) {
		return formats["mbox"]
	}
	return formats[extension(name)]
}

func byExtension(list ...format) map[string]format {
	m := map[string]format{}
	for _, f := range list {
		for ext := range strings.FieldsSeq(f.extensions) {
			m[ext[1:]] = f
		}
	}
	return m
}

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Check returns the reason not to open a file, if there is one.
func Check(path string, size int64) *content.Problem {
	f, ok := formats[extension(path)]
	if !ok {
		return &content.Problem{
			Reason: content.Unsupported, Cause: fmt.Sprintf(".%s files are not read", extension(path)),
			Remedy: "unpack it, or save it as PDF or text, and add that; or leave it out with --exclude",
		}
	}
	if extension(path) == "" {
		f = formats["mbox"]
	}
	return f.check(size)
}

func (f format) check(size int64) *content.Problem {
	if size > f.mebibytes<<20 {
		return content.Over("%d MiB for its type", f.mebibytes)
	}
	return nil
}

// Types returns the names of a file's type, in lower case: its extension, and kinds such as "sheet".
func Types(path string) []string {
	return append([]string{extension(path)}, strings.Fields(formats[extension(path)].kinds)...)
}

// KnownType reports whether Types gives name for some file that can be read.
func KnownType(name string) bool {
	for ext := range formats {
		if name != "" && slices.Contains(Types("."+ext), name) {
			return true
		}
	}
	return false
}

// Package prompt turns template files into the parts of a model's prompt.
//
// A file is a conversation. A line @system, @user or @assistant starts a turn,
// whose text is a text/template. A turn with a name after its role belongs only
// to the cue of that name; all cues share the unnamed turns, and so their KV
// cache. The file is cut into turns before any data goes in, so data cannot
// start one.
//
// NAME.zh.txt, if there is one, replaces NAME.txt for a question in Chinese.
package prompt

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

//go:embed files
var files embed.FS

// Passage is a passage as a prompt shows it.
type Passage struct {
	N           int // from 1
	Label, Text string
	Score       int
	Annotation  string
}

// Data is what the templates may use. Put users' text through the template
// function line, so that it cannot pass for a line of the prompt's own.
type Data struct {
	Question string
	Language string // of the question, if it is known and is not English; Request sets it
	Into     string // the language to translate into
	Explain  bool   // whether the question wants several sentences
	Passages []Passage
	Kept     []Passage // those with an annotation
	Passage  Passage   // the one being scored or annotated
	// What the model wrote in earlier steps.
	Notes, Values, Answer, Short string
	// Winner is the side of a comparison that the program chose by its Values.
	Winner string
}

type turn struct {
	role  lm.Role
	cue   string
	text  *template.Template
	fixed bool
}

var (
	turnLine  = regexp.MustCompile(`(?m)^@(system|user|assistant)(?: (\w+))?\n`)
	functions = template.FuncMap{"line": func(s string) string { return strings.Join(strings.Fields(s), " ") }}
)

var conversations = sync.OnceValue(func() map[string][]turn {
	all := map[string][]turn{}
	entries, _ := fs.ReadDir(files, "files")
	for _, entry := range entries {
		source, _ := files.ReadFile("files/" + entry.Name())
		all[strings.TrimSuffix(entry.Name(), ".txt")] = parse(entry.Name(), string(source))
	}
	return all
})

func parse(name, source string) (turns []turn) {
	bodies := turnLine.Split(source, -1)[1:]
	for i, head := range turnLine.FindAllStringSubmatch(source, -1) {
		body := strings.TrimSuffix(bodies[i], "\n")
		turns = append(turns, turn{
			role: lm.Role(head[1]), cue: head[2], fixed: head[2] == "" && !strings.Contains(body, "{{"),
			text: template.Must(template.New(name).Funcs(functions).Parse(body)),
		})
	}
	return turns
}

// Request returns a request whose prompt is the named conversation, up to and
// including a cue. It panics if a built-in template is wrong.
func Request(name, cue string, data Data) lm.Request {
	turns := conversations()[name]
	if zh := conversations()[name+".zh"]; zh != nil && text.Chinese(data.Question) {
		turns = zh
	}
	if language := text.Language(data.Question); language != "English" {
		data.Language = language
	}
	var r lm.Request
	found := false
	for _, t := range turns {
		if t.cue != "" && t.cue != cue {
			continue
		}
		var b strings.Builder
		if err := t.text.Execute(&b, data); err != nil {
			panic(err)
		}
		if t.fixed && r.Fixed == len(r.Prompt) {
			r.Fixed++
		}
		r.Prompt, found = append(r.Prompt, lm.Part{Role: t.role, Text: b.String()}), t.cue == cue
	}
	if !found {
		panic(fmt.Sprintf("prompt %s does not end with the cue %s", name, cue))
	}
	return r
}

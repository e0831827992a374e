package prompt

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

//go:embed files
var files embed.FS

// A Set is a user's prompt files, over the built-in ones. nil is those alone.
type Set struct {
	own map[string][]turn
	// Hash identifies the user's files.
	Hash string
}

type turn struct {
	role  lm.Role
	cue   string
	text  *template.Template
	fixed bool
}

var (
	turnLine  = regexp.MustCompile(`(?m)^@(system|user|assistant)(?: (\w+))?[ \t]*(?:\n|\z)`)
	functions = template.FuncMap{"line": func(s string) string { return strings.Join(strings.Fields(text.BoxesInWords(s)), " ") }}
)

var builtIn = sync.OnceValue(func() map[string][]turn {
	all := map[string][]turn{}
	entries, _ := fs.ReadDir(files, "files")
	for _, entry := range entries {
		source, _ := files.ReadFile("files/" + entry.Name())
		turns, err := parse(entry.Name(), string(source))
		if err != nil {
			panic(err)
		}
		all[strings.TrimSuffix(entry.Name(), ".txt")] = turns
	}
	return all
})

func parse(name, source string) (turns []turn, _ error) {
	bodies := turnLine.Split(source, -1)
	if len(bodies) < 2 || strings.TrimSpace(bodies[0]) != "" {
		return nil, fmt.Errorf("%s must start with a line @system or @user", name)
	}
	for i, head := range turnLine.FindAllStringSubmatch(source, -1) {
		body := strings.TrimSuffix(bodies[i+1], "\n")
		t, err := template.New(name).Funcs(functions).Parse(body)
		if err != nil {
			return nil, fmt.Errorf("in turn %d: %w", i+1, err)
		}
		turns = append(turns, turn{role: lm.Role(head[1]), cue: head[2], text: t, fixed: head[2] == "" && !strings.Contains(body, "{{")})
	}
	return turns, nil
}

// Load reads the .txt files in a folder. Each must have a built-in one's name and cues.
func Load(dir string) (*Set, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	s, hash := &Set{own: map[string][]turn{}}, sha256.New()
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".txt")
		if !ok || strings.HasPrefix(name, ".") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		source, err := text.ReadFile(path)
		if err != nil {
			return nil, err
		}
		source = strings.ReplaceAll(source, "\r\n", "\n")
		if s.own[name], err = parse(path, source); err != nil {
			return nil, err
		}
		if err := check(path, s.own[name], builtIn()[strings.TrimSuffix(name, ".zh")]); err != nil {
			return nil, err
		}
		fmt.Fprintf(hash, "%q %q", name, source)
	}
	if len(s.own) == 0 {
		return nil, fmt.Errorf("%s holds no prompt file, such as search-r1.txt", dir)
	}
	s.Hash = fmt.Sprintf("%.16x", hash.Sum(nil))
	return s, nil
}

// check renders each cue of the built-in conversation that turns replaces.
func check(path string, turns, replaced []turn) error {
	if replaced == nil {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(builtIn())), func(name string) bool { return strings.HasSuffix(name, ".zh") })
		return fmt.Errorf("%s replaces no prompt: their names are %s", path, strings.Join(names, ", "))
	}
	some := []Passage{{}}
	for _, t := range replaced {
		if t.cue == "" {
			continue
		}
		if _, err := render(path, turns, t.cue, Data{Passages: some, History: []Exchange{{}}, Turns: []Turn{{}, {Searched: true, Passages: some}}}); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether the user gave a conversation.
func (s *Set) Has(name string) bool { return s != nil && s.own[name] != nil }

// conversation lets a user's NAME stand for NAME.zh too, since a trained model knows only its own.
func (s *Set) conversation(name string) []turn {
	if s.Has(name) || s.Has(strings.TrimSuffix(name, ".zh")) {
		return s.own[name]
	}
	return builtIn()[name]
}

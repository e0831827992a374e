package models

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A Role is a job that a model does.
type Role string

// Generators and rerankers are GGUF files; the others are ONNX folders.
const (
	Generator    Role = "generator"
	Reranker     Role = "reranker"
	Embedder     Role = "embedder"
	CrossEncoder Role = "cross-encoder"
	Judge        Role = "judge"
)

// defaultQuant is how a model from outside the catalogue is converted. A judge
// keeps full precision because int8 flips some of its verdicts.
var defaultQuant = map[Role]string{
	Generator: "q4_0", Reranker: "q4_0", Embedder: "int8", CrossEncoder: "int8", Judge: "f32",
}

func (r Role) takesGGUF() bool { return r == Generator || r == Reranker }

// An Entry is a model of the catalogue, pinned to exact files.
type Entry struct {
	Name, Repo, Commit, Licence string
	Role                        Role // a generator can also be a reranker
	Multilingual                bool
	Small                       bool   // a generator that can answer, but not point at a sentence or check one
	Quant                       string // q4_0, q8_0, int8 or f32
	// Markup is a generator's: "chatml", or "chatml-thinking" if it thinks unless told not to.
	Markup string
	// An embedder was trained to see these before a query and a passage.
	QueryPrefix, PassagePrefix string
	Size                       int64  // on disk once converted, rounded up
	Files                      []File // what is downloaded, the weights last
}

// A File is one of the hub's original files.
type File struct {
	Name, SHA256 string
	Size         int64
}

// DownloadSize is the size of the original files together.
func (e Entry) DownloadSize() (size int64) {
	for _, f := range e.Files {
		size += f.Size
	}
	return size
}

// templateFiles are read only for a generator's chat template. Its makers edit those most often,
// and a mirror may serve only the latest.
var templateFiles = []string{"chat_template.jinja", "tokenizer_config.json"}

// template stands in for the templateFiles. It is "" if nothing can.
func (e Entry) template() string {
	const chatML = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}" +
		"{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
	const unthinking = "{% if add_generation_prompt and not enable_thinking %}<think>\n\n</think>\n{% endif %}"
	return map[string]string{"chatml": chatML, "chatml-thinking": chatML + unthinking}[e.Markup]
}

func (e Entry) suits(role Role) bool {
	return e.Role == role || e.Role == Generator && role == Reranker
}

//go:embed catalogue.json
var catalogueJSON []byte

// catalogue is shared: its entries must not be changed.
var catalogue = sync.OnceValue(func() (entries []Entry) {
	if err := json.Unmarshal(catalogueJSON, &entries); err != nil {
		panic("models: catalogue.json: " + err.Error())
	}
	return entries
})

// Catalogue returns the models that Gloss knows by name.
func Catalogue() []Entry {
	entries := slices.Clone(catalogue())
	for i := range entries {
		entries[i].Files = slices.Clone(entries[i].Files)
	}
	return entries
}

// lookup finds an entry by its name or its repository's.
func lookup(name string) (Entry, bool) {
	for _, e := range Catalogue() {
		if strings.EqualFold(e.Name, name) || strings.EqualFold(e.Repo, name) {
			return e, true
		}
	}
	return Entry{}, false
}

// namesFor lists the catalogue's models for a role, for a message.
func namesFor(role Role) string {
	var names []string
	for _, e := range catalogue() {
		if e.suits(role) {
			names = append(names, e.Name)
		}
	}
	return strings.Join(names, ", ")
}

var profileGenerators = map[string]string{"default": "smollm3-3b", "edge": "smollm2-1.7b", "tiny": "smollm2-360m"}

// Profile returns the catalogue names of a profile's generator, embedder,
// cross-encoder and judge. The empty name means "default". No profile has a
// reranker of its own: its generator does that job.
func Profile(name string) (map[Role]string, error) {
	generator, ok := profileGenerators[cmp.Or(name, "default")]
	if !ok {
		return nil, fmt.Errorf("there is no profile %q: use default, edge or tiny", name)
	}
	return map[Role]string{
		Generator:    generator,
		Embedder:     "all-minilm",
		CrossEncoder: "ms-marco-minilm",
		Judge:        "nli-deberta-xsmall",
	}, nil
}

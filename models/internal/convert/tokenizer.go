package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// GGUF's kinds of token.
const (
	tokenNormal  int32 = 1
	tokenControl int32 = 3
	tokenUnused  int32 = 5
)

// preTokenizers maps a splitter's signature to llama.cpp's name for it.
var preTokenizers = map[string]string{
	"ByteLevel+regex":                   "gpt-2",
	"Digits+individual ByteLevel+regex": "smollm",
	`Split:(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+ ByteLevel`: "smaug-bpe",
	`Split:(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+ ByteLevel`:      "qwen2",
}

type tokenizerFile struct {
	Added []struct {
		ID      int
		Content string
	} `json:"added_tokens"`
	Normalizer struct{ Type string }
	Splitter   splitter      `json:"pre_tokenizer"`
	Post       postProcessor `json:"post_processor"`
	Model      struct {
		Type   string
		Vocab  json.RawMessage // its shape depends on Type
		Merges []merge
	}
}

type splitter struct {
	Type       string
	Steps      []splitter `json:"pretokenizers"`
	Pattern    struct{ Regex string }
	Regex      *bool `json:"use_regex"`
	Individual bool  `json:"individual_digits"`
	Space      bool  `json:"add_prefix_space"`
}

// signature spells out the settings that decide where text is split.
func (s splitter) signature() string {
	switch {
	case s.Type == "Sequence":
		var steps []string
		for _, step := range s.Steps {
			steps = append(steps, step.signature())
		}
		return strings.Join(steps, " ")
	case s.Type == "Split":
		return "Split:" + s.Pattern.Regex
	case s.Space:
		return s.Type + "+space"
	case s.Individual:
		return s.Type + "+individual"
	case s.Type == "ByteLevel" && (s.Regex == nil || *s.Regex):
		return "ByteLevel+regex"
	}
	return s.Type
}

type postProcessor struct {
	Steps  []postProcessor `json:"processors"`
	Single []struct{ SpecialToken *struct{} }
}

func (p postProcessor) addsBOS() bool {
	return len(p.Single) > 0 && p.Single[0].SpecialToken != nil || slices.ContainsFunc(p.Steps, postProcessor.addsBOS)
}

// A merge is written as "a b" or, by newer libraries, as ["a", "b"].
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair []string
	err := json.Unmarshal(data, &pair)
	*m = merge(strings.Join(pair, " "))
	return err
}

// readTokenizer returns the GGUF fields for a byte-level BPE tokenizer.
func readTokenizer(src string, cfg *config) ([]field, error) {
	path := filepath.Join(src, "tokenizer.json")
	var t tokenizerFile
	if err := readJSON(path, &t); err != nil {
		return nil, err
	}
	pre, ok := preTokenizers[t.Splitter.signature()]
	// llama.cpp applies no normaliser, and nearly all text is in NFC already.
	if !ok || t.Model.Type != "BPE" || t.Normalizer.Type != "" && t.Normalizer.Type != "NFC" {
		return nil, fmt.Errorf("the model's tokenizer is not one of the byte-level BPE kinds that Gloss converts: %s", useReadyGGUF)
	}
	tokens, kinds, err := t.vocabulary(cfg.Vocabulary)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	merges := make([]string, len(t.Model.Merges))
	for i, m := range t.Model.Merges {
		merges[i] = string(m)
	}
	fields := []field{
		{"tokenizer.ggml.model", "gpt2"},
		{"tokenizer.ggml.pre", pre},
		{"tokenizer.ggml.tokens", tokens},
		{"tokenizer.ggml.token_type", kinds},
		{"tokenizer.ggml.merges", merges},
		{"tokenizer.ggml.add_bos_token", t.Post.addsBOS()},
	}
	if len(cfg.BOS) > 0 {
		fields = append(fields, field{"tokenizer.ggml.bos_token_id", cfg.BOS[0]})
	}
	if len(cfg.EOS) > 0 {
		fields = append(fields, field{"tokenizer.ggml.eos_token_id", cfg.EOS[0]})
	}
	template, err := readChatTemplate(src)
	if template != "" {
		fields = append(fields, field{templateKey, template})
	}
	return fields, err
}

// vocabulary returns a token and its kind for each of the embedding's rows.
// Every added token is a control token, also one such as <think> that is not
// marked special: llama.cpp would otherwise produce it from a document's text.
func (t *tokenizerFile) vocabulary(size int) (tokens []string, kinds []int32, err error) {
	var ids map[string]int
	if err := json.Unmarshal(t.Model.Vocab, &ids); err != nil {
		return nil, nil, err
	}
	tokens, kinds = make([]string, size), make([]int32, size)
	put := func(id int, text string, kind int32) {
		if id < 0 || id >= size {
			err = fmt.Errorf("token %d lies outside the vocabulary of %d in config.json; take both files from one model", id, size)
			return
		}
		tokens[id], kinds[id] = text, kind
	}
	for text, id := range ids {
		put(id, text, tokenNormal)
	}
	for _, added := range t.Added {
		put(added.ID, added.Content, tokenControl)
	}
	for id, kind := range kinds {
		if kind == 0 {
			put(id, fmt.Sprintf("[PAD%d]", id), tokenUnused)
		}
	}
	return tokens, kinds, err
}

const templateKey = "tokenizer.chat_template"

// readChatTemplate returns "" for a model that has none.
func readChatTemplate(src string) (string, error) {
	data, err := os.ReadFile(filepath.Join(src, "chat_template.jinja"))
	if !errors.Is(err, fs.ErrNotExist) {
		return string(data), err
	}
	var settings struct {
		Template chatTemplate `json:"chat_template"`
	}
	if err = readJSON(filepath.Join(src, "tokenizer_config.json"), &settings); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(settings.Template), err
}

// A chatTemplate is written as a string, or as a list in which one is named "default".
type chatTemplate string

func (c *chatTemplate) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var list []struct{ Name, Template string }
	err := json.Unmarshal(data, &list)
	for _, t := range list {
		if t.Name == "default" {
			*c = chatTemplate(t.Template)
		}
	}
	return err
}

package tokenizer

import (
	"errors"
	"fmt"
	"os"

	jsoniter "github.com/json-iterator/go"
)

// file is the part of tokenizer.json that matters here. Its padding and
// truncation settings are left to the caller.
type file struct {
	AddedTokens []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer    *normalizerSpec
	PreTokenizer  preTokenizerSpec `json:"pre_tokenizer"`
	PostProcessor templateSpec     `json:"post_processor"`
	Model         modelSpec
}

type modelSpec struct {
	Type         string
	Vocab        vocabulary
	UnknownToken string  `json:"unk_token"`
	Prefix       string  `json:"continuing_subword_prefix"`
	MaxWord      int     `json:"max_input_chars_per_word"`
	UnknownID    *uint32 `json:"unk_id"`
	ByteFallback bool    `json:"byte_fallback"`
}

type preTokenizerSpec struct {
	Type  string
	Steps []preTokenizerSpec `json:"pretokenizers"`
}

// has reports whether a step is of the wanted type, and all others are allowed.
func (p preTokenizerSpec) has(want string, allowed string) bool {
	steps, found := p.Steps, false
	if p.Type != "Sequence" {
		steps = []preTokenizerSpec{p}
	}
	for _, s := range steps {
		if s.Type != want && s.Type != allowed {
			return false
		}
		found = found || s.Type == want
	}
	return found
}

// Load reads a tokenizer.json.
func Load(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Every question loads these files, of up to 17 MB, and encoding/json takes
	// several times as long over them.
	var f file
	if err := jsoniter.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("%s is damaged, so fetch the model again: %w", path, err)
	}
	t, err := f.build()
	if err != nil {
		return nil, fmt.Errorf("%s: %w; choose a model with a WordPiece or Unigram tokenizer like BERT's, XLM-RoBERTa's or DeBERTa-v3's", path, err)
	}
	return t, nil
}

func (f *file) build() (t *Tokenizer, err error) {
	t = new(Tokenizer)
	switch m := f.Model; {
	case m.Type == "WordPiece" && f.PreTokenizer.has("BertPreTokenizer", "WhitespaceSplit"):
		t.model, err = newWordPiece(m)
	case m.Type == "Unigram" && f.PreTokenizer.has("Metaspace", "WhitespaceSplit"):
		t.model, err = newUnigram(m)
	default:
		err = fmt.Errorf("a tokenizer of type %q with the pre-tokenizer %q is not supported", m.Type, f.PreTokenizer.Type)
	}
	if err != nil {
		return nil, err
	}
	if t.normalizers, err = f.Normalizer.build(); err != nil {
		return nil, err
	}
	if t.Single, t.Pair, err = f.PostProcessor.build(); err != nil {
		return nil, err
	}
	if t.Single.texts() != 1 || t.Pair.texts() != 2 || t.Single.Overhead() == 0 {
		return nil, errors.New("the templates do not put control tokens around one text and two")
	}
	// Control tokens are in the vocabulary like any piece, where text would match them.
	for _, added := range f.AddedTokens {
		if added.Special {
			delete(f.Model.Vocab.ids, added.Content)
		}
	}
	for _, name := range f.PostProcessor.controlTokens() {
		delete(f.Model.Vocab.ids, name)
	}
	return t, nil
}

package tokenizer

import (
	"fmt"
	"maps"
	"slices"
)

// A Template places one or two texts among a model's control tokens.
type Template []slot

// A slot is a control token, or the place of the next text.
type slot struct {
	isText      bool
	id, segment uint32
}

// Overhead returns the number of control tokens that Apply adds.
func (t Template) Overhead() int { return len(t) - t.texts() }

func (t Template) texts() int {
	n := 0
	for _, s := range t {
		if s.isText {
			n++
		}
	}
	return n
}

// Apply returns the model's input, and the segment of each token, for as many
// encoded texts as the template has places.
func (t Template) Apply(texts ...[]uint32) (ids, segments []uint32) {
	for _, s := range t {
		if s.isText {
			ids, texts = append(ids, texts[0]...), texts[1:]
		} else {
			ids = append(ids, s.id)
		}
		for len(segments) < len(ids) {
			segments = append(segments, s.segment)
		}
	}
	return ids, segments
}

// templateSpec is tokenizer.json's post-processor.
type templateSpec struct {
	Type          string
	Single, Pair  []slotSpec
	SpecialTokens map[string]struct{ IDs []uint32 } `json:"special_tokens"`
	Cls, Sep      [2]any                            // a name and an id, in the two fixed layouts
}

type slotSpec struct {
	SpecialToken, Sequence *struct {
		ID      string
		Segment uint32 `json:"type_id"`
	}
}

func (p templateSpec) build() (single, pair Template, err error) {
	clsID, _ := p.Cls[1].(float64)
	sepID, _ := p.Sep[1].(float64)
	cls, sep, text := slot{id: uint32(clsID)}, slot{id: uint32(sepID)}, slot{isText: true}
	switch p.Type {
	case "BertProcessing":
		return Template{cls, text, sep}, Template{cls, text, sep, {isText: true, segment: 1}, {id: sep.id, segment: 1}}, nil
	case "RobertaProcessing":
		return Template{cls, text, sep}, Template{cls, text, sep, sep, text, sep}, nil
	case "TemplateProcessing":
		if single, err = p.template(p.Single); err == nil {
			pair, err = p.template(p.Pair)
		}
		return single, pair, err
	}
	return nil, nil, fmt.Errorf("the post-processor %q is not supported", p.Type)
}

func (p templateSpec) template(slots []slotSpec) (t Template, err error) {
	for i, s := range slots {
		switch {
		case s.Sequence != nil:
			t = append(t, slot{isText: true, segment: s.Sequence.Segment})
		case s.SpecialToken != nil && len(p.SpecialTokens[s.SpecialToken.ID].IDs) == 1:
			t = append(t, slot{id: p.SpecialTokens[s.SpecialToken.ID].IDs[0], segment: s.SpecialToken.Segment})
		default:
			return nil, fmt.Errorf("item %d of a template is neither a text nor one known token", i+1)
		}
	}
	return t, nil
}

// controlTokens returns the names of the tokens that the templates add.
func (p templateSpec) controlTokens() []string {
	names := slices.Collect(maps.Keys(p.SpecialTokens))
	for _, token := range [][2]any{p.Cls, p.Sep} {
		if name, ok := token[0].(string); ok {
			names = append(names, name)
		}
	}
	return names
}

package step

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

const (
	crowd         = 4 // documents with much the same passage, which show that there is a template
	sampled       = 8 // of those, that are read to learn its words
	maxCandidates = 10
)

var amendment = regexp.MustCompile(`(?i)\b(?:amend(?:ment|ed|s)|addendum|deed of variation|supersedes)\b|补充协议|修订|修正案|变更`)

// A document is all the passages of one.
type document []index.Passage

// opening cites a document's first line, where a contract names its parties.
func (d document) opening() Citation {
	first := d[0].Text
	end, _, _ := strings.Cut(first, "\n")
	if spans := text.Sentences(end); len(spans) > 1 && len(end) > 200 {
		end = end[:spans[0].End]
	}
	return Citation{Passage: &Passage{Passage: d[0]}, End: len(end)}
}

// heading is all that may tell whose a document is.
func (d document) heading() string {
	return d[0].Title + "\n" + filepath.Base(d[0].Path) + " " + d[0].DocID + "\n" + d[0].Text[:d.opening().End]
}

func (d document) holds(s string) bool {
	return slices.ContainsFunc(d, func(p index.Passage) bool { return alike(p.Text, s) })
}

func alike(a, b string) bool { return min(verify.Overlap(a, b), verify.Overlap(b, a)) >= 0.75 }

// A template is what many documents were made from, as one of its passages shows it.
type template struct {
	*Run
	view      *index.View
	passage   *Passage
	instances []index.Passage // of that passage, each in another document
	samples   []document
	words     map[string]bool // that every sample has
	loaded    map[int64]document
}

// focus deals with documents that were made from one template, whose passages a search
// cannot tell apart. If the question names a party, the run goes on with that party's
// documents in place of the rest. If it names none, they become its candidates.
func (r *Run) focus(ctx context.Context, ranked []*Passage) ([]*Passage, error) {
	defer r.Meter.Enter(StageShortlist)()
	t, err := r.findTemplate(ctx, ranked)
	if t == nil {
		return ranked, err
	}
	others, err := t.load(ctx, plain(ranked))
	if err != nil {
		return nil, err
	}
	own, err := t.partyDocuments(ctx, others)
	switch {
	case err != nil:
		return nil, err
	case len(own) > 0:
		return t.narrow(ctx, own, others)
	case t.passage == ranked[0] || t.passage == ranked[1] && amendment.MatchString(ranked[0].Label()+ranked[0].Text):
		err = t.listCandidates(ctx)
	}
	return ranked, err
}

func plain(passages []*Passage) (out []index.Passage) {
	for _, p := range passages {
		out = append(out, p.Passage)
	}
	return out
}

// findTemplate returns nil unless one of the best passages stands in a crowd of documents.
func (r *Run) findTemplate(ctx context.Context, ranked []*Passage) (t *template, err error) {
	view, ok := r.View.(*index.View)
	if !ok { // a server knows nothing of whole documents
		return nil, nil
	}
	for _, p := range ranked[:min(len(ranked), 4)] {
		t = &template{Run: r, view: view, passage: p, words: map[string]bool{}, loaded: map[int64]document{}}
		if err := t.addInstances(ctx, plain(ranked)); err != nil {
			return nil, err
		}
		if len(t.instances) < crowd {
			continue
		}
		if t.samples, err = t.load(ctx, t.instances[:min(len(t.instances), sampled)]); err != nil {
			return nil, err
		}
		counts := map[string]int{}
		for i, d := range t.samples {
			for _, p := range d {
				for _, word := range text.Words(d.heading() + " " + p.Label() + " " + p.Text) {
					if counts[word] == i {
						counts[word]++
					}
					t.words[word] = counts[word] == len(t.samples)
				}
			}
		}
		return t, nil
	}
	return nil, nil
}

// addInstances takes the passages that are like the template's, and their copies. Copies
// of a whole document count once.
func (t *template) addInstances(ctx context.Context, passages []index.Passage) error {
	for _, p := range passages {
		if !alike(p.Text, t.passage.Text) {
			continue
		}
		copies, err := t.view.Copies(ctx, p)
		if err != nil {
			return err
		}
		for _, c := range copies {
			if !slices.ContainsFunc(t.instances, func(o index.Passage) bool { return o.Rev == c.Rev }) {
				t.instances = append(t.instances, c)
			}
		}
	}
	return nil
}

// load returns the documents of some passages, each once.
func (t *template) load(ctx context.Context, passages []index.Passage) (documents []document, err error) {
	for i, p := range passages {
		if t.loaded[p.Doc] == nil {
			if t.loaded[p.Doc], err = t.View.PassagesOf(ctx, p.Doc); err != nil {
				return nil, err
			}
		}
		if d := t.loaded[p.Doc]; d != nil && !slices.ContainsFunc(passages[:i], func(o index.Passage) bool { return o.Doc == p.Doc }) {
			documents = append(documents, d)
		}
	}
	return documents, nil
}

// narrow leaves in the run's view the party's own documents, and those others that are
// neither made from the template nor amend another party's. It searches again.
func (t *template) narrow(ctx context.Context, own, others []document) ([]*Passage, error) {
	var numbers []int64
	var amendments []*Passage
	t.titles = map[int64]string{}
	for _, d := range own {
		opening := d[0].Text[:d.opening().End]
		numbers, t.titles[d[0].Doc] = append(numbers, d[0].Doc), strings.TrimSpace(d[0].Title+" "+opening)
		for _, p := range d {
			boilerplate := slices.ContainsFunc(t.samples, func(s document) bool { return s[0].Doc != p.Doc && s.holds(p.Text) })
			if !boilerplate && amendment.MatchString(p.Label()+" "+p.Text) {
				amendments = append(amendments, t.passageOf(p))
			}
		}
	}
	for _, d := range others {
		if !d.holds(t.passage.Text) && !amendment.MatchString(d.heading()) {
			numbers = append(numbers, d[0].Doc)
		}
	}
	t.View = t.view.Only(numbers)
	ranked, err := t.Shortlist(ctx, t.Question)
	if err != nil || len(amendments) == 0 || len(ranked) == 0 {
		return ranked, err
	}
	if err := t.Order(ctx, t.Question, amendments); err != nil {
		return nil, err
	}
	change, rest := amendments[0], Without(ranked, amendments[0])
	t.Asides = []Aside{{Amendment, change.Whole()}}
	if i := slices.IndexFunc(rest, func(p *Passage) bool { return t.loaded[p.Doc].holds(t.passage.Text) && t.titles[p.Doc] != "" }); i >= 0 {
		t.Asides = append(t.Asides, Aside{Amended, rest[i].Whole()})
	}
	change.Rank = ranked[0].Rank // so that it is read
	return slices.Insert(rest, min(1, len(rest)), change), nil
}

// listCandidates counts the template's documents, and cites the first lines of some.
// The question is ambiguous unless they all say the same.
func (t *template) listCandidates(ctx context.Context) error {
	const counted = 1000
	hits, err := t.View.Search(ctx, index.Query{Text: t.passage.Text, K: counted, Mode: index.Keyword})
	if err == nil {
		err = t.addInstances(ctx, passagesIn(hits))
	}
	if err != nil {
		return err
	}
	listed, err := t.load(ctx, t.instances[:min(len(t.instances), maxCandidates)])
	for _, d := range listed {
		t.Asides = append(t.Asides, Aside{Candidate, d.opening()})
	}
	t.Candidates = len(t.instances)
	t.Ambiguous = slices.ContainsFunc(t.instances, func(p index.Passage) bool { return p.Text != t.passage.Text })
	return err
}

func passagesIn(hits []index.Hit) (passages []index.Passage) {
	for _, hit := range hits {
		passages = append(passages, hit.Passage)
	}
	return passages
}

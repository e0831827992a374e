package keyword

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	bleve "github.com/blevesearch/bleve_index_api"
)

// Reset replaces whatever is in the folder with an empty index.
func (x *Index) Reset(ctx context.Context) error {
	if err := os.RemoveAll(x.dir); err != nil {
		return err
	}
	return x.open(ctx, false, func(s *scorch.Scorch) error {
		return commit(s, bleve.NewBatch(), State{Version: termsVersion})
	})
}

// Replace has fill make a new index, which then takes this one's place. Searches go
// on meanwhile, but for an instant. Nothing of the old files is left.
func (x *Index) Replace(ctx context.Context, fill func(*Index) error) error {
	fresh, old := New(x.dir+".new"), x.dir+".old"
	defer os.RemoveAll(fresh.dir)
	if err := errors.Join(os.RemoveAll(old), fresh.Reset(ctx)); err != nil {
		return err
	}
	if err := fill(fresh); err != nil {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := os.Rename(x.dir, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return errors.Join(os.Rename(fresh.dir, x.dir), os.RemoveAll(old))
}

// Apply adds passages, all past State.Last, removes others and sets State.Last,
// in one batch. Removing a passage that is not there does nothing.
func (x *Index) Apply(ctx context.Context, add []Passage, remove []int64, last int64) error {
	// Terms are made before the lock is taken, which gives readers their turn between batches.
	batch, added := bleve.NewBatch(), 0
	for _, p := range add {
		if err := ctx.Err(); err != nil {
			return err
		}
		terms := passageTerms(p.Text)
		added += len(terms)
		doc := document.NewDocument(strconv.FormatInt(p.ID, 10))
		doc.AddField(document.NewTextFieldCustom(termsField, nil, nil, bleve.IndexField, analysed(terms)))
		doc.AddField(document.NewTextFieldWithIndexingOptions(lengthField, nil, []byte(strconv.Itoa(len(terms))), bleve.StoreField))
		batch.Update(doc)
	}
	return x.open(ctx, false, func(s *scorch.Scorch) error {
		var next State
		err := snapshot(s, func(r bleve.IndexReader, state State) error {
			next = state
			return subtract(r, batch, &next, remove)
		})
		if err != nil {
			return err
		}
		next.Last, next.Passages, next.Terms = last, next.Passages+len(add), next.Terms+added
		if err := commit(s, batch, next); err != nil {
			return err
		}
		return merge(ctx, s, &mergeplan.DefaultMergePlanOptions)
	})
}

func subtract(r bleve.IndexReader, batch *bleve.Batch, state *State, ids []int64) error {
	for _, id := range ids {
		doc, err := r.Document(strconv.FormatInt(id, 10))
		if err != nil {
			return err
		}
		if doc == nil {
			continue
		}
		length := 0
		doc.VisitFields(func(f bleve.Field) {
			if f.Name() == lengthField {
				length, err = strconv.Atoi(string(f.Value()))
			}
		})
		if err != nil {
			return ErrUnusable
		}
		batch.Delete(doc.ID())
		state.Passages--
		state.Terms -= length
	}
	return nil
}

func commit(s *scorch.Scorch, batch *bleve.Batch, state State) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	batch.SetInternal([]byte(stateKey), data)
	return s.Batch(batch)
}

// merge waits for the merges that are due, which closing would abandon.
// ForceMerge retries a failure for ever, so it is watched; closing s ends it.
func merge(ctx context.Context, s *scorch.Scorch, plan *mergeplan.MergePlanOptions) error {
	done := make(chan error, 1)
	go func() { done <- s.ForceMerge(ctx, plan) }()
	for {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(500 * time.Millisecond):
			if failures, _ := s.StatsMap()["TotFileMergeLoopErr"].(uint64); failures > 0 {
				return errors.New("its files could not be merged; check that the disk has room")
			}
		}
	}
}

// analysed hands bleve terms that are already made.
type analysed []string

func (a analysed) Analyze([]byte) analysis.TokenStream {
	tokens, stream := make([]analysis.Token, len(a)), make(analysis.TokenStream, len(a))
	for i, term := range a {
		tokens[i].Term = []byte(term)
		stream[i] = &tokens[i]
	}
	return stream
}

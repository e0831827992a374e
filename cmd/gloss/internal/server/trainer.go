package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
)

const (
	maxQueries = 4096
	maxTopK    = 100
	maxResults = 65536 // queries times topk
	maxGolden  = 64
	// A corpus's record is returned whole, as Search-R1's are, if it has no more bytes than this.
	wholeRecord = 4000
)

type retrieveRequest struct {
	Queries []string `json:"queries" jsonschema:"required"`
	// TopK is 3 if it is absent or 0.
	TopK         int  `json:"topk"`
	ReturnScores bool `json:"return_scores"`
}

type retrieveResult struct {
	// Result has a list for each query: of {id, contents} or, with return_scores, of {document, score}.
	Result [][]any `json:"result"`
}

type document struct {
	ID       string `json:"id"`
	Contents string `json:"contents"`
}

type scoredDocument struct {
	Document document `json:"document"`
	Score    float64  `json:"score"`
}

func (c *call) retrieve(in retrieveRequest) (*retrieveResult, error) {
	c.asked(in.Queries...)
	k := cmp.Or(in.TopK, 3)
	if in.Queries == nil || k < 0 {
		return nil, refuse(http.StatusBadRequest, "send a list of queries, and a topk of 0 or more")
	}
	if err := cmp.Or(atMost(maxQueries, len(in.Queries), "queries"), atMost(maxTopK, k, "documents in topk"), atMost(maxResults, k*len(in.Queries), "results to find")); err != nil {
		return nil, err
	} else if err := c.queue(quick); err != nil {
		return nil, err
	}
	out := &retrieveResult{[][]any{}}
	for i, query := range in.Queries {
		found, err := c.documents(query, k)
		if err != nil {
			return nil, fmt.Errorf("query %d: %w", i+1, err)
		}
		items := []any{}
		for _, d := range found {
			if in.ReturnScores {
				items = append(items, d)
			} else {
				items = append(items, d.Document)
			}
		}
		out.Result = append(out.Result, items)
	}
	return out, nil
}

// documents finds nothing for a query without words, which a model in training may well write.
func (c *call) documents(query string, k int) (found []scoredDocument, _ error) {
	if len(text.Words(query)) == 0 {
		return nil, nil
	}
	const passagesEach = 3 // so that k records are left when their passages are merged
	within := c.scope(scope{})
	result, err := c.engine.Search(c.ctx, engine.SearchRequest{Query: query, K: passagesEach * k, Scope: within})
	if err != nil {
		return nil, err
	}
	for _, hit := range result.Hits {
		d := document{fmt.Sprintf("%s#%d", cmp.Or(hit.ID, hit.Path), hit.Start), `"` + hit.Heading + "\"\n" + hit.Text}
		if hit.ID != "" {
			record, err := c.engine.Show(c.ctx, engine.ShowRequest{Path: hit.Path, ID: hit.ID, Scope: within})
			if err == nil && len(record.Text) <= wholeRecord {
				d = document{hit.ID, `"` + record.Title + "\"\n" + record.Text}
			}
		}
		if !slices.ContainsFunc(found, func(other scoredDocument) bool { return other.Document == d }) {
			c.cited(hit.Source)
			if found = append(found, scoredDocument{d, hit.Score}); len(found) == k {
				break
			}
		}
	}
	return found, nil
}

type rewardRequest struct {
	Question      string   `json:"question" jsonschema:"required"`
	GoldenAnswers []string `json:"golden_answers" jsonschema:"required"`
	// Trajectory is all that the model wrote, without the prompt. It stands for note and answer.
	Trajectory string `json:"trajectory"`
	Note       string `json:"note"`
	Answer     string `json:"answer"`
}

func (c *call) reward(in rewardRequest) (*engine.Reward, error) {
	c.asked(in.Question)
	if err := atMost(maxGolden, len(in.GoldenAnswers), "golden answers"); err != nil {
		return nil, err
	} else if err := c.queue(quick); err != nil {
		return nil, err
	}
	return c.engine.Reward(c.ctx, engine.RewardRequest{Question: in.Question, GoldenAnswers: in.GoldenAnswers, Trajectory: in.Trajectory, Note: in.Note, Answer: in.Answer})
}

package server

import (
	"net/http"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/engine"
)

type searchRequest struct {
	Query  string `json:"query" jsonschema:"required"`
	K      int    `json:"k"`
	Mode   string `json:"mode"`
	Rerank bool   `json:"rerank"`
	Scope  scope  `json:"scope"`
}

func (c *call) search(in searchRequest) (*engine.SearchResult, error) {
	c.asked(in.Query)
	if err := c.queue(quick); err != nil {
		return nil, err
	}
	result, err := c.engine.Search(c.ctx, engine.SearchRequest{Query: in.Query, K: in.K, Mode: in.Mode, Rerank: in.Rerank, Scope: c.scope(in.Scope)})
	if err != nil {
		return nil, err
	}
	for _, hit := range result.Hits {
		c.cited(hit.Source)
	}
	return result, nil
}

type verifyRequest struct {
	// Text is plain text or Markdown.
	Text  string `json:"text" jsonschema:"required"`
	Scope scope  `json:"scope"`
}

func (c *call) verify(in verifyRequest) (*engine.VerifyResult, error) {
	c.asked(in.Text)
	if len(in.Text) > engine.MaxDraft {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the draft is over the limit of %d bytes: check it in parts", engine.MaxDraft)
	} else if err := c.queue(slow); err != nil {
		return nil, err
	}
	result, err := c.engine.Verify(c.ctx, engine.VerifyRequest{Text: in.Text, Scope: c.scope(in.Scope), OnEvent: c.event})
	if err != nil {
		return nil, err
	}
	for _, s := range result.Sentences {
		for _, citation := range s.Citations {
			c.cited(citation.Source)
		}
	}
	return result, nil
}

type documentName struct {
	Path string `json:"path" jsonschema:"required"`
	ID   string `json:"id"`
}

type showRequest struct {
	documentName
	// Structure asks for its blocks and tables too.
	Structure bool `json:"structure"`
}

func (c *call) show(in showRequest) (*engine.Document, error) {
	c.asked(in.Path)
	if err := c.queue(quick); err != nil {
		return nil, err
	}
	return c.engine.Show(c.ctx, engine.ShowRequest{Path: in.Path, ID: in.ID, Structure: in.Structure, Scope: c.scope(scope{})})
}

type excerptRequest struct {
	documentName
	Rev      string `json:"rev"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Pictures bool   `json:"pictures"`
}

func (c *call) excerpt(in excerptRequest) (*engine.Excerpt, error) {
	c.asked(in.Path)
	if err := c.queue(quick); err != nil {
		return nil, err
	}
	return c.engine.Excerpt(c.ctx, engine.ExcerptRequest{Path: in.Path, ID: in.ID, Rev: in.Rev, Start: in.Start, End: in.End, Pictures: in.Pictures, Scope: c.scope(scope{})})
}

func (c *call) me() (access.Caller, error) { return c.caller, nil }

package server

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine"
)

const (
	maxTexts     = 256
	maxAnnotated = 16
)

// embedders are the embedding models. Any other name is the index's own.
var embedders = map[string]string{"gloss-embed-english": "english", "gloss-embed-multilingual": "multilingual"}

type model struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

type modelList struct {
	Object string  `json:"object"`
	Data   []model `json:"data"`
}

func (c *call) models() (modelList, error) {
	list := modelList{Object: "list"}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(efforts)), slices.Sorted(maps.Keys(embedders))) {
		list.Data = append(list.Data, model{ID: name, Object: "model", OwnedBy: "gloss"})
	}
	return list, nil
}

// texts is a string or a list of strings.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	if json.Unmarshal(data, (*[]string)(t)) != nil {
		return errors.New("the input must be a string or a list of strings, and not another model's tokens")
	}
	return nil
}

type embedRequest struct {
	Model          string `json:"model"`
	Input          texts  `json:"input" jsonschema:"required"`
	EncodingFormat string `json:"encoding_format"`
	Dimensions     int    `json:"dimensions"`
}

type embedding struct {
	Object string `json:"object"`
	Index  int    `json:"index"`
	// Embedding is a list of numbers, or their base64.
	Embedding any `json:"embedding"`
}

type embedResult struct {
	Object  string      `json:"object"`
	Data    []embedding `json:"data"`
	Model   string      `json:"model"`
	Usage   usage       `json:"usage"`
	Warning string      `json:"warning,omitempty"`
}

func (c *call) embed(in embedRequest) (*embedResult, error) {
	c.asked(in.Input...)
	if !slices.Contains([]string{"", "float", "base64"}, in.EncodingFormat) {
		return nil, refuse(http.StatusBadRequest, "unknown encoding_format %q: use float or base64", in.EncodingFormat)
	} else if err := atMost(maxTexts, len(in.Input), "texts"); err != nil {
		return nil, err
	} else if err := c.queue(quick); err != nil {
		return nil, err
	}
	r, err := c.engine.Embed(c.ctx, engine.EmbedRequest{Texts: in.Input, Embedder: embedders[in.Model], OnEvent: c.event})
	if err != nil {
		return nil, err
	} else if width := len(r.Vectors[0]); in.Dimensions != 0 && in.Dimensions != width {
		return nil, refuse(http.StatusBadRequest, "%s has %d dimensions, and cannot give %d", r.Model, width, in.Dimensions)
	}
	out := &embedResult{"list", nil, r.Model, usage{Prompt: r.Tokens, Total: r.Tokens}, strings.Join(c.notices, "; ")}
	for i, vector := range r.Vectors {
		e := embedding{"embedding", i, vector}
		if in.EncodingFormat == "base64" {
			e.Embedding, _ = binary.Append(nil, binary.LittleEndian, vector)
		}
		out.Data = append(out.Data, e)
	}
	return out, nil
}

// candidate is a string, or an object with a text.
type candidate struct {
	Text string `json:"text"`
}

func (c *candidate) UnmarshalJSON(data []byte) error {
	if object := (struct{ Text *string }{}); json.Unmarshal(data, &object) == nil && object.Text != nil {
		c.Text = *object.Text
	} else if json.Unmarshal(data, &c.Text) != nil {
		return errors.New("a document is neither a string nor an object with a text")
	}
	return nil
}

type rerankRequest struct {
	Model           string      `json:"model"`
	Query           string      `json:"query" jsonschema:"required"`
	Documents       []candidate `json:"documents" jsonschema:"required"`
	TopN            int         `json:"top_n"`
	ReturnDocuments bool        `json:"return_documents"`
	// Annotate has the verbal reranker score and annotate each result.
	Annotate bool `json:"annotate"`
}

type reranked struct {
	Index       int        `json:"index"`
	Relevance   float64    `json:"relevance_score"`
	Document    *candidate `json:"document,omitempty"`
	VerbalScore int        `json:"verbal_score,omitempty"`
	Annotation  string     `json:"annotation,omitempty"`
}

type rerankResult struct {
	ID      string     `json:"id"`
	Object  string     `json:"object"`
	Model   string     `json:"model"`
	Results []reranked `json:"results"`
	Usage   *usage     `json:"usage"`
}

func (c *call) rerank(in rerankRequest) (*rerankResult, error) {
	c.asked(in.Query)
	lane, err := quick, atMost(maxTexts, len(in.Documents), "documents")
	if in.Annotate {
		lane, err = slow, cmp.Or(err, atMost(maxAnnotated, min(len(in.Documents), cmp.Or(in.TopN, maxTexts)), "results to annotate"))
	}
	if err != nil {
		return nil, err
	} else if in.Documents == nil {
		return nil, refuse(http.StatusBadRequest, "there is no list of documents")
	} else if err := c.queue(lane); err != nil {
		return nil, err
	}
	req := engine.RerankRequest{Query: in.Query, K: in.TopN, Annotate: in.Annotate, Scope: c.scope(scope{})}
	for _, d := range in.Documents {
		req.Texts = append(req.Texts, d.Text)
	}
	r, err := c.engine.Rerank(c.ctx, req)
	if err != nil {
		return nil, err
	}
	c.metrics.charge(r.Cost)
	out := &rerankResult{rand.Text(), "list", cmp.Or(in.Model, "gloss"), []reranked{}, usageOf(r.Cost)}
	for _, x := range r.Ranked {
		result := reranked{x.Index, x.Relevance, nil, x.Score, x.Annotation}
		if in.ReturnDocuments {
			result.Document = &in.Documents[x.Index]
		}
		out.Results = append(out.Results, result)
	}
	return out, nil
}

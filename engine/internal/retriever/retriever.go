// Package retriever reads passages from a Search-R1 retrieval server.
package retriever

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gloss/gloss/index"
)

const (
	maxReply = 64 << 20
	patience = 5 * time.Minute
)

// Server stands in for an index's View. Each of its passages is a whole document, and it
// knows no names.
type Server struct {
	// Name is the address, without any password.
	Name     string
	endpoint string
}

// New reads an address such as http://HOST:8000/retrieve. It sends nothing.
func New(address string) (*Server, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("name a retrieval server as http://HOST:PORT/retrieve")
	}
	if strings.Trim(u.Path, "/") == "" {
		u.Path = "/retrieve"
	}
	s := &Server{endpoint: u.String()}
	u.User, u.RawQuery = nil, ""
	s.Name = u.String()
	return s, nil
}

type hit struct {
	Score    float64
	Document struct {
		ID       json.RawMessage
		Contents string
	}
}

// Search returns the server's hits, whatever the query's Mode.
func (s *Server) Search(ctx context.Context, q index.Query) (hits []index.Hit, _ error) {
	found, err := s.post(ctx, q)
	if err != nil {
		return nil, fmt.Errorf("the retrieval server %s: %w", s.Name, err)
	}
	for _, h := range found[:min(len(found), q.K)] {
		title, text, titled := strings.Cut(h.Document.Contents, "\n")
		if !titled {
			title, text = "", title
		}
		sum := sha256.Sum256([]byte(h.Document.Contents))
		number, id := int64(binary.BigEndian.Uint64(sum[:])), ""
		if json.Unmarshal(h.Document.ID, &id) != nil {
			id = string(h.Document.ID) // a number
		}
		hits = append(hits, index.Hit{Score: h.Score, Passage: index.Passage{
			ID: number, Doc: number, Twin: number, Path: s.Name, DocID: id, Rev: fmt.Sprintf("%.8x", sum), Title: strings.Trim(title, `"`), Text: text, End: len(text), Blocks: index.Unindexed(text).Blocks,
		}})
	}
	return hits, nil
}

func (s *Server) post(ctx context.Context, q index.Query) ([]hit, error) {
	body, _ := json.Marshal(map[string]any{"queries": []string{q.Text}, "topk": q.K, "return_scores": true})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the address again
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %s", response.Status)
	}
	var reply struct{ Result [][]hit }
	err = json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply)
	if err != nil || len(reply.Result) != 1 || len(reply.Result[0]) > 0 && reply.Result[0][0].Document.Contents == "" {
		return nil, errors.Join(errors.New(`its reply is not {"result": [[{"document": {"id", "contents"}, "score"}]]}`), err)
	}
	return reply.Result[0], nil
}

// Named finds nothing.
func (*Server) Named(context.Context, string) ([]index.Passage, error) { return nil, nil }

// Around finds nothing.
func (*Server) Around(context.Context, index.Passage, int) (before, after []index.Passage, _ error) {
	return nil, nil, nil
}

// Widen returns p.
func (*Server) Widen(_ context.Context, p index.Passage, _, _ int) (index.Passage, error) {
	return p, nil
}

// PassagesOf finds nothing.
func (*Server) PassagesOf(context.Context, int64) ([]index.Passage, error) { return nil, nil }

// Sources returns the one place that is known.
func (*Server) Sources(_ context.Context, p index.Passage, start, end int) ([]index.Source, error) {
	return []index.Source{{Path: p.Path, DocID: p.DocID, Rev: p.Rev, Label: p.Label(), Start: start, End: end, Place: "passage"}}, nil
}

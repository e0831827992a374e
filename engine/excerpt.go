package engine

import (
	"context"
	"unicode/utf8"
)

// ExcerptRequest names a Source's range.
type ExcerptRequest struct {
	Path, ID string
	// Rev, if set, must still be the document's.
	Rev        string
	Start, End int
	// Pictures asks for the first three pages that the range lies on, if the document is a
	// PDF and its file is as it was indexed.
	Pictures bool
	Scope    Scope
}

// Excerpt is a quote in its surroundings.
type Excerpt struct {
	Title    string    `json:"title"`
	Before   string    `json:"before"`
	Quote    string    `json:"quote"`
	After    string    `json:"after"`
	Pictures []Picture `json:"pictures"`
}

// Picture is a page of a PDF.
type Picture struct {
	Page int    `json:"page"`
	JPEG []byte `json:"jpeg"`
	// Boxes cover the quote, as left, top, right and bottom, from 0 to 1.
	Boxes [][4]float64 `json:"boxes"`
}

// Excerpt returns a range of a document, with up to 6,000 bytes on each side.
func (e *Engine) Excerpt(ctx context.Context, req ExcerptRequest) (*Excerpt, error) {
	const reach = 6000
	return with(ctx, e, nil, func(ctx context.Context, _ *call) (*Excerpt, error) {
		view := e.view(req.Scope)
		d, err := view.Document(ctx, req.Path, req.ID)
		switch {
		case err != nil:
			return nil, err
		case req.Rev != "" && req.Rev != d.Rev:
			return nil, invalid("%s has changed since it was quoted: ask again", d.Path)
		case req.Start < 0 || req.End < req.Start || req.End > len(d.Text):
			return nil, invalid("bytes %d to %d are no range of the %d in %s", req.Start, req.End, len(d.Text), d.Path)
		}
		at := func(offset int) int {
			for offset = min(max(offset, 0), len(d.Text)); offset < len(d.Text) && !utf8.RuneStart(d.Text[offset]); {
				offset++
			}
			return offset
		}
		start, end := at(req.Start), at(req.End)
		x := &Excerpt{d.Title, d.Text[at(start-reach):start], d.Text[start:end], d.Text[end:at(end+reach)], []Picture{}}
		if !req.Pictures {
			return x, nil
		}
		pictures, err := view.Pictures(ctx, d, start, end)
		for _, p := range pictures {
			x.Pictures = append(x.Pictures, Picture(p))
		}
		return x, err
	})
}

package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/engine"
)

// statusGone is recorded for a client that left before its answer.
const statusGone = 499

// failure is an error as a client sees it, in OpenAI's shape.
type failure struct {
	Status  int    `json:"status"`
	Type    string `json:"type"`
	Message string `json:"message"`
}

type failureBody struct {
	Error *failure `json:"error"`
}

func (f *failure) Error() string { return f.Message }

func refuse(status int, format string, args ...any) *failure {
	return &failure{status, strings.ToLower(strings.ReplaceAll(http.StatusText(status), " ", "_")), fmt.Sprintf(format, args...)}
}

func atMost(limit, n int, what string) error {
	if n > limit {
		return refuse(http.StatusRequestEntityTooLarge, "there are %d %s, and the limit is %d: send them in parts", n, what, limit)
	}
	return nil
}

func (c *call) failureOf(err error) *failure {
	known, ok := errors.AsType[*failure](err)
	switch {
	case ok:
		return known
	case errors.Is(err, access.ErrDenied):
		return refuse(http.StatusUnauthorized, "%v", err)
	case errors.Is(err, engine.ErrInvalid):
		return refuse(http.StatusBadRequest, "%v", err)
	case errors.Is(err, engine.ErrNotIndexed):
		return refuse(http.StatusNotFound, "%v", err)
	case c.life.Err() != nil:
		return refuse(http.StatusServiceUnavailable, "the server is stopping")
	case errors.Is(c.ctx.Err(), context.Canceled):
		return refuse(statusGone, "the client went away")
	}
	// The cause may name a path that is not this caller's to know.
	if c.Log.Printf("%s: %v", c.entry.Route, err); !c.admitted || c.caller.Limited() {
		return refuse(http.StatusInternalServerError, "the server failed; its log says why")
	}
	return refuse(http.StatusInternalServerError, "%v", err)
}

func writeFailure(w http.ResponseWriter, f *failure) {
	switch f.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, f.Status, failureBody{f})
}

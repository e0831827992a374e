package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
	"github.com/gloss/gloss/internal/text"
)

const (
	maxBody = 4 << 20
	// patience is how long a client may take to send its body, or to take one write.
	patience = 30 * time.Second
)

// call is one request on its way through a route.
type call struct {
	*Server
	ctx      context.Context
	w        http.ResponseWriter
	r        *http.Request
	caller   access.Caller
	admitted bool
	entry    state.Entry
	stream   *stream // nil unless the client wants one
	notices  []string
	leave    func() // its lane, if it is in one

	// These tell whether what it cites has left the index since it began.
	generation int64
	citedFiles []string
}

// handle admits a request, runs it, answers it and records it.
func (s *Server) handle(route route, w http.ResponseWriter, r *http.Request) {
	c := &call{Server: s, ctx: r.Context(), w: w, r: r}
	c.entry = state.Entry{Time: time.Now(), Address: r.RemoteAddr, Route: route.path, Status: http.StatusOK}
	result, err := c.run(route)
	var f *failure
	if err != nil {
		f = c.failureOf(err)
		c.entry.Status = f.Status
	}
	s.metrics.requests.WithLabelValues(route.path, strconv.Itoa(c.entry.Status)).Inc()
	s.metrics.seconds.WithLabelValues(route.path).Observe(time.Since(c.entry.Time).Seconds())
	c.record()
	c.reply(result, f)
}

func (c *call) run(route route) (result any, err error) {
	var secret string
	if words := strings.Fields(c.r.Header.Get("Authorization")); len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
		secret = words[1]
	} else if route.tokenInURL {
		secret = c.r.URL.Query().Get("token")
	}
	if c.caller, err = c.keys.Admit(secret); err != nil {
		return nil, err
	}
	if c.admitted, c.entry.Who = true, c.caller.Name; !route.who.allows(c.caller) {
		return nil, refuse(http.StatusForbidden, "this needs %s", route.who.needs)
	}
	if route.streams && strings.Contains(c.r.Header.Get("Accept"), "text/event-stream") {
		c.stream = &stream{w: c.w, named: true}
	}
	defer func() {
		if c.leave != nil {
			c.leave()
			c.worked()
		}
	}()
	return route.run(c)
}

// decode reads the body. Gloss's own routes refuse an unknown field, since a misspelt scope would widen a search.
func (c *call) decode(into any) error {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", maxBody)
	if c.r.ContentLength > maxBody {
		return tooLarge
	}
	control := http.NewResponseController(c.w)
	control.SetReadDeadline(time.Now().Add(patience))
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	} else if err != nil {
		return refuse(http.StatusBadRequest, "the body did not arrive: %v", err)
	}
	control.SetReadDeadline(time.Time{})
	body, err := text.Decode("the body", data)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(body), "{}")))
	if strings.HasPrefix(c.entry.Route, "/api/") {
		decoder.DisallowUnknownFields()
	}
	if err = decoder.Decode(into); err == nil && decoder.More() {
		err = errors.New("more follows the object")
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse(http.StatusBadRequest, "%s cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
	} else if err != nil {
		return refuse(http.StatusBadRequest, "the body is not the JSON that this route takes: %v", err)
	}
	return nil
}

// queue waits for a turn in a lane, which the call keeps until it ends.
func (c *call) queue(name string) (err error) {
	c.leave, err = c.lanes[name].enter(c.ctx, func() { c.event(engine.Event{Stage: "queued"}) })
	return err
}

// event is the engine's listener.
func (c *call) event(e engine.Event) {
	if e.Notice != "" {
		c.notices = append(c.notices, e.Notice)
	}
	if c.stream != nil {
		c.stream.progress(e)
	}
}

func (c *call) reply(result any, f *failure) {
	if handler, ok := result.(http.Handler); ok && f == nil {
		handler.ServeHTTP(c.w, c.r)
		return
	}
	if c.stream != nil && c.stream.finish(result, f) {
		return
	}
	if f != nil {
		writeFailure(c.w, f)
		return
	}
	writeJSON(c.w, http.StatusOK, result)
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(v)
}

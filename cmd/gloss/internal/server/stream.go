package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gloss/gloss/engine"
)

// stream writes server-sent events. It starts with the first, so a request that is refused
// at once still gets its status. A write that fails ends the request's context.
type stream struct {
	w http.ResponseWriter
	// named is for Gloss's own events: progress, and then result or error. OpenAI's have no names.
	named   bool
	started bool
	last    engine.Event
	lastAt  time.Time
}

func (s *stream) write(format string, args ...any) {
	if !s.started {
		s.started = true
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("X-Accel-Buffering", "no")
	}
	control := http.NewResponseController(s.w)
	control.SetWriteDeadline(time.Now().Add(patience))
	fmt.Fprintf(s.w, format, args...)
	control.Flush()
	control.SetWriteDeadline(time.Time{})
}

func (s *stream) send(name string, v any) {
	data, _ := json.Marshal(v)
	if s.named {
		s.write("event: %s\ndata: %s\n\n", name, data)
	} else {
		s.write("data: %s\n\n", data)
	}
}

func (s *stream) progress(e engine.Event) {
	if e.Total > 0 && e.Stage == s.last.Stage && time.Since(s.lastAt) < 100*time.Millisecond {
		return
	}
	if s.last, s.lastAt = e, time.Now(); s.named {
		s.send("progress", e)
	} else {
		// No blank line follows: some clients would take it for an event, and fail on its lack of data.
		s.write(": %s\n", e.Stage)
	}
}

// finish sends a result or a failure. It reports false if a failure can still have its status.
func (s *stream) finish(result any, f *failure) bool {
	switch {
	case f != nil && !s.started:
		return false
	case f != nil:
		s.send("error", failureBody{f})
	case s.named:
		s.send("result", result)
	default:
		for _, chunk := range result.(*completion).chunks() {
			s.send("", chunk)
		}
		s.write("data: [DONE]\n\n")
	}
	return true
}

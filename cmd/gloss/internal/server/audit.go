package server

import (
	"net/http"
	"slices"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/state"
)

// asked and cited tell the audit log.
func (c *call) asked(what ...string) {
	if c.entry.Asked == nil {
		c.generation, _ = c.engine.Generation(c.ctx)
	}
	c.entry.Asked = append(c.entry.Asked, what...)
}

func (c *call) cited(s engine.Source) {
	if c.citedFiles = append(c.citedFiles, s.Path); s.ID != "" {
		s.Path += "#" + s.ID
	}
	c.entry.Cited = append(c.entry.Cited, s.Path)
}

// record writes the call's entry. Strangers and pollers are only counted, or they would push the
// others out of the log.
func (c *call) record() {
	if e := c.entry; !c.admitted || len(e.Asked) == 0 && !e.Erased && e.Status != http.StatusForbidden || e.Status == http.StatusTooManyRequests {
		return
	}
	if err := c.audit.Record(func() state.Entry {
		if c.citedWhatHasLeft() {
			c.entry.Asked, c.entry.Cited, c.entry.Erased = nil, nil, true
		}
		return c.entry
	}); err != nil {
		c.Log.Print("the audit log: ", err)
	}
}

// citedWhatHasLeft reports whether a cited file left the index while the call ran, and so may
// have been erased from the log already.
func (c *call) citedWhatHasLeft() bool {
	if len(c.citedFiles) == 0 {
		return false
	} else if now, _ := c.engine.Generation(c.life); now == c.generation {
		return false
	}
	files := slices.Compact(slices.Sorted(slices.Values(c.citedFiles)))
	_, err := c.engine.Status(c.life, engine.StatusRequest{Scope: engine.Scope{In: files}})
	return err != nil
}

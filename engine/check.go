package engine

import (
	"context"

	"github.com/gloss/gloss/index"
)

// CheckRequest asks for the index to be verified.
type CheckRequest struct {
	// Repair rebuilds what is derived, and reads again the files whose stored text is damaged.
	Repair  bool
	OnEvent func(Event)
}

// CheckResult says whether the index is sound now.
type CheckResult struct {
	OK     bool    `json:"ok"`
	Faults []Fault `json:"faults"`
	// Found holds the faults that there were before a repair.
	Found []Fault `json:"found,omitempty"`
}

// Fault is damage to one part of the index.
type Fault struct {
	// Part is "database", "documents", "passages", "vectors", "keywords" or "graph".
	Part string `json:"part"`
	// Path is that of the indexed file, if the damage is to one.
	Path   string `json:"path,omitempty"`
	Detail string `json:"detail"`
}

// Check verifies the index. Damage is a result.
func (e *Engine) Check(ctx context.Context, req CheckRequest) (*CheckResult, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (_ *CheckResult, err error) {
		var found, left []index.Fault
		if req.Repair {
			found, left, err = e.index.Repair(ctx, c.progress)
		} else {
			left, err = e.index.Check(ctx, c.progress)
		}
		return &CheckResult{len(left) == 0, faultsOf(left), faultsOf(found)}, err
	})
}

func faultsOf(faults []index.Fault) []Fault {
	out := []Fault{}
	for _, f := range faults {
		out = append(out, Fault(f))
	}
	return out
}

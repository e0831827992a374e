package llama

import (
	"context"
	"fmt"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// Request is an lm.Request whose prompt is tokenised.
type Request struct {
	Prompt  []int32
	Fixed   int // leading tokens whose state may be kept on disk
	Choices []string
	Stop    []string
	Max     int
	Fresh   bool
	Realm   string

	Temperature float64
	Seed        uint32
}

// Run answers the requests as one batch.
func (m *Model) Run(ctx context.Context, requests ...Request) ([]lm.Reply, error) {
	var jobs []sched.Job
	var owner []int // of each job
	replies := make([]lm.Reply, len(requests))
	finish := make([]func() lm.Reply, len(requests))
	for i, r := range requests {
		var own []sched.Job
		if len(r.Choices) > 0 {
			own, finish[i] = m.choose(r)
		} else {
			own, finish[i] = m.write(r)
		}
		for _, job := range own {
			if n := len(r.Prompt) + job.Max; n > m.Cells {
				return nil, fmt.Errorf("%w: it needs %d tokens of %d", lm.ErrTooLong, n, m.Cells)
			}
			job.Prompt, job.Fresh, job.Prefix = r.Prompt, r.Fresh, m.states.prefix(r.Prompt[:r.Fixed])
			job.Realm, job.Public = r.Realm, r.Fixed
			jobs, owner = append(jobs, job), append(owner, i)
		}
	}
	work, err := m.sched.Run(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	for i := range replies {
		replies[i] = finish[i]()
	}
	for j, w := range work {
		replies[owner[j]].Usage.Add(lm.Usage{Read: w.Read, Reused: w.Reused, FLOPs: m.Shape.FLOPs(w.Tokens, w.Attended, w.Outputs)})
	}
	return replies, nil
}

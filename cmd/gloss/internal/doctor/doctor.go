// Package doctor examines a machine, its models and an index. It downloads nothing.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

// The states of a finding. Only a Problem keeps Gloss from answering.
const (
	OK      = "ok"
	Note    = "note"
	Problem = "problem"
)

// Finding is one thing that was looked at.
type Finding struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Report is what Examine found.
type Report struct {
	Findings []Finding `json:"findings"`
	// Trial is nil if the generator could not be run.
	Trial *bench.Trial `json:"trial"`
	// Profile is the one that is recommended.
	Profile string `json:"profile"`
}

func (r *Report) add(name, state, remedy, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{name, state, fmt.Sprintf(format, args...), remedy})
}

// Examine fails only if the options are malformed.
func Examine(ctx context.Context, config models.Config, o engine.Options) (*Report, error) {
	config.Store.Offline, config.NoDrafts, o.Offline = true, true, true
	set, err := models.NewSet(config)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	r := &Report{}
	r.processor(set.Threads())
	r.backends()
	free := r.memory(set)
	present := r.models(ctx, set, config)
	r.programs()
	r.index(ctx, o)
	if !present {
		r.add("speed", Note, "fetch the models, and run this again", "not measured")
	} else if r.Trial, err = bench.Try(ctx, set); err != nil {
		r.Trial = nil
		r.add("speed", Problem, "mend what it names, and run this again", "%v", err)
	} else {
		r.add("speed", OK, "", "%s reads %.0f tokens/s and writes %.1f, so a fast answer takes about %v; on %s",
			r.Trial.Model, r.Trial.Prefill, r.Trial.Decode, r.Trial.FastAnswer().Round(time.Second), r.Trial.Backend)
	}
	r.recommend(free, cmp.Or(config.Profile, "default"))
	return r, ctx.Err()
}

// models reports whether the generator is there.
func (r *Report) models(ctx context.Context, set *models.Set, config models.Config) (generator bool) {
	english := len(set.Needs(false))
	var held, missing, foreign []string
	generator = true
	for _, need := range set.Needs(true) {
		_, err := config.Store.Fetch(ctx, need.Role, need.Spec)
		if err == nil {
			held = append(held, need.Spec)
			continue
		}
		if generator = generator && need.Role != models.Generator; set.Spec(need.Role, true) != need.Spec && need.Spec != set.DraftJudge(true) {
			foreign = append(foreign, need.Spec)
		} else if missing = append(missing, need.Spec); !config.Store.Absent(need.Role, need.Spec) {
			r.add("models", Problem, "do as it says", "%v", err)
		}
	}
	if len(missing) > 0 {
		r.add("models", Note, fmt.Sprintf("run `gloss models pull --profile %s`, or unpack a pack that was made with --models", cmp.Or(config.Profile, "default")),
			"%d of %d are not in %s: %s", len(missing), english, set.Dir(), strings.Join(missing, ", "))
	} else {
		r.add("models", OK, "", "%s, in %s", strings.Join(held, ", "), set.Dir())
	}
	if len(foreign) > 0 {
		r.add("languages", Note, "before going offline, run `gloss models pull "+strings.Join(foreign, " ")+"`", "the models for other languages than English are fetched on first use")
	}
	return generator
}

func (r *Report) index(ctx context.Context, o engine.Options) {
	const repair = "run `gloss check --repair`"
	e, err := engine.Open(ctx, o)
	if err != nil {
		r.add("index", Problem, "do as it says", "%v", err)
		return
	}
	defer e.Close()
	status, err := e.Status(ctx, engine.StatusRequest{})
	if err != nil {
		r.add("index", Problem, repair, "%v", err)
		return
	}
	t := status.Totals
	if t.Files == 0 {
		r.add("index", Note, "run `gloss add FOLDER`", "nothing is in %s", e.IndexDir())
		return
	}
	switch check, err := e.Check(ctx, engine.CheckRequest{}); {
	case err != nil:
		r.add("index", Note, "check a copy of it that can be written", "%d files, not verified: %v", t.Files, err)
	case !check.OK:
		r.add("index", Problem, repair, "%s is damaged: %s", e.IndexDir(), check.Faults[0].Detail)
	case status.UnfinishedRemoval || models.Encoders && t.Embedded < t.Passages:
		r.add("index", Note, "run `gloss sync`", "work on %s was stopped", e.IndexDir())
	default:
		r.add("index", OK, "", "%d files and %d passages, sound, in %s", t.Files, t.Passages, e.IndexDir())
	}
	if unread := t.Skipped + t.Partial; unread > 0 {
		r.add("files", Note, "`gloss status --unread` gives each one's remedy", "%d were not read whole", unread)
	}
}

// recommend takes the largest profile that fits in memory, and answers within a patient wait.
func (r *Report) recommend(free int64, current string) {
	const patience = 40 * time.Second
	// Billions of parameters, with which an answer's time grows.
	sizes := map[string]float64{"smollm3-3b": 3.1, "smollm2-1.7b": 1.7, "smollm2-360m": 0.4}
	why := "it fits in memory"
	for _, r.Profile = range models.Profiles {
		roles, _ := models.Profile(r.Profile)
		if free > 0 && models.ProfileMemory[r.Profile] > free {
			why = "a larger one needs more memory"
		} else if r.Profile == "default" && r.Trial != nil && sizes[r.Trial.Model] > 0 &&
			r.Trial.FastAnswer().Seconds()*sizes[roles[models.Generator]]/sizes[r.Trial.Model] > patience.Seconds() {
			why = fmt.Sprintf("default would take over %v for a fast answer", patience)
		} else {
			break
		}
	}
	if r.Profile == current {
		r.add("profile", OK, "", "%s is recommended: %s", r.Profile, why)
	} else {
		r.add("profile", Note, fmt.Sprintf("pass --profile %s, or set GLOSS_PROFILE=%[1]s", r.Profile), "%s is recommended: %s", r.Profile, why)
	}
}

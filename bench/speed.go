package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/gloss/gloss/models"
)

// SpeedRequest is a measurement of each model alone.
type SpeedRequest struct {
	Models models.Config
	// Peer, if set, is a server's model to measure in turn with the generator.
	Peer string
	Runs int
	// OnRun is called before each measurement.
	OnRun func(run int, model string)
}

// Speed is the result of a SpeedRequest.
type Speed struct {
	// These four are the generator's; the rates are medians, in tokens a second.
	ModelPath string  `json:"model_path"`
	Backend   string  `json:"backend"`
	Prefill   float64 `json:"prefill"`
	Decode    float64 `json:"decode"`

	Machine Machine       `json:"machine"`
	Models  []*ModelSpeed `json:"models"`
	// The share of the int8 peak that the generator's prefill reaches, and of the
	// memory bandwidth that its decode does. They are nil off the CPU.
	PrefillShare *float64 `json:"prefill_share"`
	DecodeShare  *float64 `json:"decode_share"`
	// The generator's rates over the peer's.
	PrefillRatio *float64 `json:"prefill_ratio,omitempty"`
	DecodeRatio  *float64 `json:"decode_ratio,omitempty"`
}

// ModelSpeed is one model's figures. Those that do not apply to it are nil.
type ModelSpeed struct {
	Role        string  `json:"role"`
	Name        string  `json:"name"`
	LoadSeconds *Spread `json:"load_seconds,omitempty"`
	// PeakMemory is the process's maximum resident size with this model alone.
	PeakMemory *Spread `json:"peak_memory,omitempty"`
	// Tokens a second. Decode15 is the total of 15 sequences.
	Prefill  *Spread `json:"prefill,omitempty"`
	Decode   *Spread `json:"decode,omitempty"`
	Decode15 *Spread `json:"decode_15,omitempty"`
	// PerSecond counts the embedder's passages, or another small model's pairs.
	PerSecond *Spread `json:"per_second,omitempty"`

	role          models.Role
	config        models.Config
	path, backend string
	// On the CPU: operations a second in prefill, and bytes a second in decode.
	operations, bytes *Spread
}

// MeasureSpeed loads each model in turn, measures it and frees it, Runs times
// over, so that a slow spell of the machine falls on all of them alike.
func MeasureSpeed(ctx context.Context, req SpeedRequest) (*Speed, error) {
	req.Models.NoDrafts = true // a draft's luck is not the kernel's speed
	set, err := models.NewSet(req.Models)
	if err != nil {
		return nil, err
	}
	s := &Speed{Machine: Machine{CPU: cpuid.CPU.BrandName, Threads: set.Threads()}}
	for _, role := range []models.Role{models.Embedder, models.CrossEncoder, models.Judge, models.Reranker, models.Generator} {
		if role == models.Reranker && set.OneModel() {
			continue
		}
		if err := set.Fetch(ctx, role); err != nil { // so that no download counts as loading
			return nil, err
		}
		s.Models = append(s.Models, &ModelSpeed{Role: string(role), Name: set.Spec(role, true), role: role, config: req.Models})
	}
	generator, peer := s.Models[len(s.Models)-1], &ModelSpeed{Role: "peer", Name: "the peer", role: models.Generator}
	if req.Peer != "" {
		peer.config.Specs = map[models.Role]string{models.Generator: req.Peer}
		s.Models = append(s.Models, peer)
	}
	for run := range req.Runs {
		for _, m := range s.Models {
			req.OnRun(run+1, m.Name)
			if err := m.measure(ctx); err != nil {
				return nil, fmt.Errorf("measuring %s: %w", m.Name, err)
			}
		}
		s.Machine.measure()
	}
	s.ModelPath, s.Backend, s.Prefill, s.Decode = generator.path, generator.backend, generator.Prefill.Median, generator.Decode.Median
	s.PrefillShare, s.DecodeShare = generator.operations.over(s.Machine.Int8Peak), generator.bytes.over(s.Machine.Bandwidth)
	s.PrefillRatio, s.DecodeRatio = generator.Prefill.over(peer.Prefill), generator.Decode.over(peer.Decode)
	return s, nil
}

// measure adds one run, from loading to freeing.
func (m *ModelSpeed) measure(ctx context.Context) error {
	resetPeakMemory()
	set, err := models.NewSet(m.config)
	if err != nil {
		return err
	}
	defer set.Close()
	load := loadEncoder
	if m.role == models.Generator || m.role == models.Reranker {
		load = loadLanguage
	}
	started := time.Now()
	work, err := load(ctx, set, m)
	if err != nil {
		return err
	}
	loading := time.Since(started)
	if err := work(); err != nil {
		return err
	}
	if !models.Served(set.Spec(m.role, true)) {
		m.LoadSeconds, m.PeakMemory = m.LoadSeconds.with(loading.Seconds()), m.PeakMemory.with(peakMemory())
	}
	return nil
}

package llama

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/gloss/gloss/internal/lm"
)

// Speed is what the model has lately taken, in this process or else in the last one.
func (m *Model) Speed() lm.Speed {
	var kept lm.Speed
	read, step := m.sched.Pace()
	if m.states.dir != "" && (read == 0 || step == 0) {
		data, _ := os.ReadFile(m.speedFile())
		json.Unmarshal(data, &kept)
	}
	return lm.Speed{Read: cmp.Or(read, kept.Read), Step: cmp.Or(step, kept.Step)}
}

func (m *Model) speedFile() string {
	return filepath.Join(m.states.dir, fmt.Sprintf("%.8x.speed", sha256.Sum256(fmt.Append(nil, m.states.key, m.Placement.Threads))))
}

// keepSpeed leaves the speed for the next process. Like a state, it is only a cache.
func (m *Model) keepSpeed() {
	if speed := m.Speed(); m.states.dir != "" && speed != (lm.Speed{}) {
		data, _ := json.Marshal(speed)
		os.MkdirAll(m.states.dir, 0o755)
		renameio.WriteFile(m.speedFile(), data, 0o644)
	}
}

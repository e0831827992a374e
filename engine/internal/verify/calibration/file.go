package calibration

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// builtin is what `gloss calibrate` wrote for the default profile: see docs/evaluation.md.
//
//go:embed builtin.json
var builtin []byte

// Find returns the Fit for some models: the one in the user's file, or else Gloss's
// own, or else one with no Weights.
func Find(path string, m Models) (Fit, error) {
	own, err := read(path)
	if err != nil {
		return Fit{}, err
	}
	var shipped []Fit
	if err := json.Unmarshal(builtin, &shipped); err != nil {
		panic(err)
	}
	for _, f := range slices.Concat(own, shipped) {
		if f.Models == m {
			return f, nil
		}
	}
	return Fit{Models: m}, nil
}

// Save puts a Fit into the user's file, in place of any for the same models.
func Save(path string, f Fit) error {
	fits, err := read(path)
	if err != nil {
		return err
	}
	fits = append(slices.DeleteFunc(fits, func(old Fit) bool { return old.Models == f.Models }), f)
	data, _ := json.MarshalIndent(fits, "", "  ")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, append(data, '\n'), 0o644)
}

func read(path string) (fits []Fit, _ error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &fits); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): delete it, and run `gloss calibrate` again", path, err)
	}
	return fits, nil
}

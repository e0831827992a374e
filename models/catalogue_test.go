package models

import (
	"regexp"
	"testing"
)

func TestCatalogueIsPinned(t *testing.T) {
	commit, sha := regexp.MustCompile(`^[0-9a-f]{40}$`), regexp.MustCompile(`^[0-9a-f]{64}$`)
	seen := map[string]bool{}
	for _, e := range Catalogue() {
		if seen[e.Name] || !commit.MatchString(e.Commit) || e.Licence == "" || e.Size <= 0 {
			t.Errorf("%s is listed twice, or lacks a commit, a licence or a size", e.Name)
		}
		seen[e.Name] = true
		if _, ok := ggufTypes[e.Quant]; !(ok && e.Role == Generator || e.Quant == defaultQuant[e.Role] || e.Role == CrossEncoder && e.Quant == "f32") {
			t.Errorf("%s: a %s cannot be %s", e.Name, e.Role, e.Quant)
		}
		if e.Role == Generator && e.template() == "" {
			t.Errorf("%s has no markup", e.Name)
		}
		for _, f := range e.Files {
			if !sha.MatchString(f.SHA256) || f.Size <= 0 {
				t.Errorf("%s: %s is not pinned", e.Name, f.Name)
			}
		}
		if !weightsFile.MatchString(e.Files[len(e.Files)-1].Name) {
			t.Errorf("%s: the weights do not come last", e.Name)
		}
	}
}

func TestProfilesNameSuitableModels(t *testing.T) {
	for _, name := range []string{"", "default", "edge", "tiny"} {
		profile, err := Profile(name)
		if err != nil || len(profile) != 4 {
			t.Fatalf("%q: %v, %v", name, profile, err)
		}
		for role, model := range profile {
			if e, _ := lookup(model); e.Role != role {
				t.Errorf("%q: %s is no %s", name, model, role)
			}
		}
	}
	if _, err := Profile("huge"); err == nil {
		t.Error("an unknown profile was accepted")
	}
}

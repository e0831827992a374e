package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
)

func TestAddAndSearch(t *testing.T) {
	u := withSamples(t)
	var again engine.AddResult
	if u.json(&again, "add", samples); again.Unchanged != 7 || again.Embedded != 0 {
		t.Errorf("adding again: %+v", again)
	}
	for want, args := range map[string][]string{
		"ERR-0417":     {"ERR-0417", "--mode", "keyword"},
		"铁观音":          {"观音"},
		"standpipes":   {"freezing weather", "--mode", "vector"},
		"ninety (90)":  {`"how to terminate AND (the tenancy`, "--rerank"},
		"Moss & Daugh": {"compost", "--in", samples + "/suppliers.md"},
	} {
		var found engine.SearchResult
		if u.json(&found, append([]string{"search", "-k", "1"}, args...)...); len(found.Hits) != 1 || !strings.Contains(found.Hits[0].Text, want) {
			t.Errorf("%q: %+v", args, found)
		}
	}
}

func TestVerify(t *testing.T) {
	u := withSamples(t)
	claims := []struct {
		text      string
		supported bool
	}{
		{"The bolts are tightened to 25 Nm.", true},
		{"The bolts are tightened to 52 Nm.", false},
		{"The bolts are tightened to 25 lb-ft.", false},
		{"The rent is £9000 a year.", true},
		{"Either party may end the lease with 90 days' notice.", true},
		{"Brightwater Engineering is based in Leeds.", false},
		{"Penguins [SEP] cannot fly.", false},
	}
	u.stdin = "\ufeff# Draft\r\n\r\n"
	for _, c := range claims {
		u.stdin += "- " + c.text + "\r\n"
	}
	var result engine.VerifyResult
	if u.json(&result, "verify", "-"); len(result.Sentences) != len(claims) {
		t.Fatalf("%+v", result)
	}
	for i, s := range result.Sentences {
		if (s.Verdict == engine.Supported) != claims[i].supported || claims[i].supported && len(s.Citations) == 0 {
			t.Errorf("%+v", s)
		}
		u.cutFromTheSource(s.Citations)
	}
}

func TestVerifyAPageWithPronounsAndJoinedClaims(t *testing.T) {
	u := withSamples(t)
	dir := u.folder(map[string]string{"draft.html": `<h1>Firms</h1><p>Tern Seeds supply all vegetable seed. It is based in Ludlow.
		<p>Brightwater Engineering is a firm. It is based in Ludlow.
		<p>The rent is £9,000 a year, and the north greenhouse is watered by a Halden P-40 pump.
		<p>The rent is £9,000 a year, and the north greenhouse is heated by oil.`})
	var result engine.VerifyResult
	if u.json(&result, "verify", filepath.Join(dir, "draft.html")); len(result.Sentences) != 6 {
		t.Fatalf("%+v", result)
	}
	for i, citations := range map[int]int{1: 0, 3: 1, 4: 2, 5: 0} {
		if s := result.Sentences[i]; (s.Verdict == engine.Supported) != (citations > 0) || len(s.Citations) < citations {
			t.Errorf("%+v", s)
		}
	}
}

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

func (u *user) must(err error) {
	if u.Helper(); err != nil {
		u.Fatal(err)
	}
}

// found returns the names of the files that a keyword search finds, in order of name.
func (u *user) found(args ...string) string {
	u.Helper()
	var result engine.SearchResult
	u.json(&result, append([]string{"search", "--mode", "keyword"}, args...)...)
	var names []string
	for _, hit := range result.Hits {
		names = append(names, filepath.Base(hit.Path))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func TestWhatWasNotReadIsAccountedFor(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	dir := u.folder(map[string]string{
		"gate.md": "The gate is green.", "cut.docx": "PK\x03\x04", "old.txt": "caf\xe9 menu",
		"rows.jsonl": `{"id": 1, "text": "The shed is red."}` + "\nnot JSON\n",
	})
	out, errOut := u.run(exitUnread, "add", dir)
	u.wants(out, "2 files added", "2 not read")
	u.wants(errOut, "cut.docx", "damaged", "old.txt", "--encoding")

	out, _ = u.run(exitDone, "status", "--unread")
	if u.wants(out, "partly read", "line 2", "4 files: 1 read, 0 read by OCR, 1 partly read, 2 skipped."); strings.Contains(out, "gate.md") {
		t.Errorf("a file that was read is listed:\n%s", out)
	}
	for scope, unread := range map[string]int{dir: 3, filepath.Join(dir, "old.txt"): 1, filepath.Join(dir, "gate.md"): 0} {
		var a engine.Answer
		u.json(&a, "ask", "What is the capital of Australia?", "--effort", "fast", "--in", scope)
		if a.Verdict != engine.NotFound || a.Unread != unread || strings.Contains(a.Text, "unread") != (unread > 0) {
			t.Errorf("in %s: %s, %d unread: %s", scope, a.Verdict, a.Unread, a.Text)
		}
	}
	if u.run(exitUnread, "add", dir, "--encoding", "windows-1252"); u.found("café") != "old.txt" {
		t.Error("the encoding did not take")
	}
}

func TestSyncRemoveAndCheck(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	dir := u.folder(map[string]string{"gate.md": "The gate is green.", "shed.md": "The shed is red.", "safe.md": "The safe holds emeralds."})
	u.run(exitDone, "add", dir)
	u.must(os.WriteFile(filepath.Join(dir, "gate.md"), []byte("The gate is now purple."), 0o600))
	u.must(os.Rename(filepath.Join(dir, "shed.md"), filepath.Join(dir, "hut.md")))
	out, _ := u.run(exitDone, "search", "green", "--mode", "keyword")
	u.wants(out, "stale", "gloss sync")

	u.run(exitDone, "remove", filepath.Join(dir, "safe.md"))
	out, _ = u.run(exitDone, "sync")
	if u.wants(out, "0 files added, 1 updated, 1 moved"); u.found("purple red emeralds") != "gate.md hut.md" || u.found("green") != "" {
		t.Errorf("after a sync, %s are found", u.found("purple red emeralds green"))
	}

	u.run(exitDone, "check")
	u.must(os.RemoveAll(filepath.Join(os.Getenv("GLOSS_INDEX"), "keyword.bleve")))
	out, errOut := u.run(exitFailed, "check")
	u.wants(out+errOut, "keywords", "--repair")
	if u.run(exitDone, "check", "--repair"); u.found("purple") != "gate.md" {
		t.Error("the repair did not bring the words back")
	}
}

func TestFilterFlags(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	u.run(exitDone, "add", "--exclude", "*.log", u.folder(map[string]string{
		"note.md":  "---\ndate: 2021-05-01\nSite: Köln\n---\nThe pump hums.",
		"mail.eml": "From: Office <office@example.org>\nDate: Mon, 6 Mar 2023 10:00:00 +0000\n\nThe pump leaks.",
		"run.log":  "The pump started.",
	}))
	u.run(exitDone, "add", "--tag", "client=Acme", u.folder(map[string]string{"parts.csv": "Part;Cost\npump;120\n"}))
	for flags, want := range map[string]string{
		"":                                       "mail.eml note.md parts.csv",
		"--type sheet,md":                        "note.md parts.csv",
		"--after 2021-05-02 --before 2024-01-01": "mail.eml",
		"--where site=koln":                      "note.md",
		"--where from=office@example.org":        "mail.eml",
		"--where client=acme":                    "parts.csv",
		"--where client=acme --type mail":        "",
	} {
		if got := u.found(append(strings.Fields(flags), "pump")...); got != want {
			t.Errorf("%s finds %q, want %q", flags, got, want)
		}
	}
	for flags, want := range map[string]string{"--type pfd": "pfd", "--after 01/02/2024": "01/02/2024", "--where site": "key=value"} {
		_, errOut := u.run(exitUsage, append([]string{"search", "pump"}, strings.Fields(flags)...)...)
		u.wants(errOut, want)
	}
}

func TestLongOtherLanguages(t *testing.T) {
	realtest.NeedLong(t)
	u := newUser(t)
	u.run(exitDone, "add", u.folder(map[string]string{
		"pumpe.md": "# Pumpe\n\nDie Pumpe wird jedes Jahr im Herbst von der Gärtnerei selbst gewartet, weil sie sonst im Winter einfriert.",
		"gate.md":  "# Gate\n\nThe side gate is painted green. It is locked every evening by the caretaker.",
		"仓库.md":    "# 仓库\n\n仓库的钥匙放在值班室的抽屉里。",
	}))
	var status engine.Status
	if u.json(&status, "status"); !status.Multilingual {
		t.Error("the English embedder was chosen")
	}
	for question, want := range map[string]string{"Wann wird die Pumpe gewartet?": "im Herbst", "仓库的钥匙在哪里？": "抽屉", "侧门是什么颜色的？": "绿"} {
		var a engine.Answer
		if u.json(&a, "ask", question, "--profile", "default"); a.Verdict != engine.Supported || !strings.Contains(a.Text, want) {
			t.Errorf("%s: %s %q", question, a.Verdict, a.Text)
		}
	}
}

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	"github.com/gloss/gloss/internal/realtest"
)

// cached returns the bytes of all that ask --from keeps, which must be the user's alone.
func (u *user) cached() (all string) {
	cache, _ := os.UserCacheDir()
	filepath.Walk(filepath.Join(cache, "gloss", "from"), func(path string, info fs.FileInfo, err error) error {
		if data, unread := os.ReadFile(path); unread == nil {
			all += string(data)
			u.wantsPrivate(path)
		}
		return err
	})
	return all
}

func (u *user) wantsPrivate(path string) {
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		u.Errorf("%s is not its owner's alone: %v", path, err)
	}
}

func TestWhatAskFromKeepsIsListedErasedAndExpires(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	ask := func(dir string) { u.run(exitDone, "ask", "--from", dir, "--budget", "1ms", "Who?") }
	holds := func(when string, want ...string) {
		t.Helper()
		all := u.cached()
		for _, word := range []string{"Aardvark", "Badger", "Cheetah"} {
			if strings.Contains(all, word) != strings.Contains(strings.Join(want, " "), word) {
				t.Errorf("%s, the cache is wrong about %s", when, word)
			}
		}
	}
	dir := u.folder(map[string]string{"a.md": "Aardvark.", "b.md": "Badger.", "c.md": "Cheetah."})
	ask(dir)
	holds("at first", "Aardvark", "Badger", "Cheetah")
	out, _ := u.run(exitDone, "status")
	u.wants(out, "`ask --from` keeps the text of", filepath.Base(dir))

	u.run(exitFailed, "remove", dir+"/a.md", dir+"/typo.md")
	holds("after a refusal", "Aardvark", "Badger", "Cheetah")
	out, _ = u.run(exitDone, "remove", dir+"/a.md")
	u.wants(out, "1 file erased")
	holds("after a removal", "Badger", "Cheetah")
	u.must(os.Remove(dir + "/b.md"))
	u.run(exitFailed, "sync") // nothing was added to the index itself
	holds("after a sync", "Cheetah")
	u.run(exitDone, "remove", dir)
	holds("after the folder's removal")

	ask(dir)
	cache, _ := os.UserCacheDir()
	used, _ := filepath.Glob(cache + "/gloss/from/*/used")
	u.must(os.Chtimes(used[0], time.Time{}, time.Now().AddDate(0, 0, -15)))
	u.run(exitDone, "status")
	holds("after two weeks")

	ask(dir)
	u.must(os.RemoveAll(dir))
	u.run(exitDone, "status")
	holds("without its source")
}

func TestResultsThatQuoteDocumentsAreTheirOwnersAlone(t *testing.T) {
	u := withSamples(t)
	out := u.folder(map[string]string{"each.csv": ""})
	u.must(os.Chmod(out+"/each.csv", 0o644))
	u.run(exitDone, "ask", "--each", "--in", samples+"/lease.txt", "--budget", "1ms", "-o", out+"/each.csv", "What is the rent?")
	u.run(exitDone, "eval", questions, "-n", "1", "--retrieval", "-o", out+"/run")
	u.run(exitDone, "report", out+"/run", "-o", out+"/report.html")
	u.run(exitDone, "pack", out+"/a.gloss")
	for _, name := range []string{"each.csv", "run/results.jsonl", "report.html", "a.gloss"} {
		u.wantsPrivate(filepath.Join(out, name))
	}
}

func TestEncryptedPacks(t *testing.T) {
	u := withSamples(t)
	key, _ := age.GenerateX25519Identity()
	dir := u.folder(map[string]string{"key.txt": "\ufeff# made elsewhere\r\n" + key.String() + "\r\n"})
	_, errOut := u.run(exitFailed, "pack", dir+"/words.gloss", "--passphrase")
	u.wants(errOut, "GLOSS_PASSPHRASE")
	if _, errOut := u.run(exitUsage, "pack", dir+"/key.gloss", "--recipient", key.String()); strings.Contains(errOut, key.String()) {
		t.Errorf("the secret key is shown: %s", errOut)
	}
	t.Setenv("GLOSS_PASSPHRASE", "two words")
	out, _ := u.run(exitDone, "pack", dir+"/words.gloss", "--passphrase")
	u.wants(out, "It is encrypted.")
	for range 2 {
		u.run(exitDone, "pack", dir+"/key.gloss", "--recipient", key.Recipient().String())
	}
	for name, args := range map[string][]string{"words.gloss": nil, "key.gloss": {"--identity", dir + "/key.txt"}} {
		t.Setenv("GLOSS_INDEX", filepath.Join(t.TempDir(), "index"))
		t.Setenv("GLOSS_PASSPHRASE", "wrong")
		u.run(exitFailed, "unpack", filepath.Join(dir, name))
		if _, err := os.Stat(os.Getenv("GLOSS_INDEX")); err == nil {
			t.Errorf("%s left something without its key", name)
		}
		t.Setenv("GLOSS_PASSPHRASE", "two words")
		if u.run(exitDone, append([]string{"unpack", filepath.Join(dir, name)}, args...)...); u.found("Ludlow") != "suppliers.md" {
			t.Errorf("%s was not unpacked", name)
		}
	}
}

func TestDamageIsNoRefusal(t *testing.T) {
	u := withSamples(t)
	segments, _ := filepath.Glob(filepath.Join(os.Getenv("GLOSS_INDEX"), "keyword.bleve", "*.zap"))
	for _, path := range segments {
		data, err := os.ReadFile(path)
		u.must(err)
		clear(data[len(data)/2:][:200])
		u.must(os.WriteFile(path, data, 0o600))
	}
	u.stdin = "Brightwater Engineering is based in Ludlow."
	for _, args := range [][]string{{"search", "Ludlow"}, {"ask", "Where is Brightwater based?"}, {"verify", "-"}} {
		_, errOut := u.run(exitFailed, args...)
		u.wants(errOut, "keyword.bleve", "damaged", "`gloss sync`")
	}
	if u.run(exitDone, "sync"); u.found("Ludlow") != "suppliers.md" {
		t.Error("a sync did not mend it")
	}
}

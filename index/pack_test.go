package index

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
)

func (f *fixture) pack() []byte { return f.packWith(PackRequest{}) }

func (f *fixture) packWith(req PackRequest) []byte {
	req.Path = filepath.Join(f.TempDir(), "a.gloss")
	_, err := f.Pack(f.Context(), req)
	must(f.T, err)
	data, err := os.ReadFile(req.Path)
	must(f.T, err)
	return data
}

func unpack(t *testing.T, x *Index, data []byte) error {
	return x.Unpack(t.Context(), UnpackRequest{Pack: bytes.NewReader(data), Verified: func() error { return nil }})
}

func TestAPackCarriesItsDocumentsAndTheIndexMoves(t *testing.T) {
	from := newFixture(t, map[string]string{"a/notes/茶.md": "Otters sleep.", "b/notes/茶.md": "Badgers dig.", "b/notes/in/c.md": "Cats purr.", "private.md": "Secret."})
	from.addWith(AddRequest{Paths: []string{from.doc("a/notes"), from.doc("b/notes"), from.doc("b/notes/in")}})
	data := from.pack()
	zipped, _ := gzip.NewReader(bytes.NewReader(data))
	if plain, _ := io.ReadAll(zipped); bytes.Contains(plain, []byte(from.docs)) || bytes.Contains(plain, []byte("Secret")) {
		t.Error("the pack holds an absolute path, or a file that was not indexed")
	}
	must(t, os.RemoveAll(from.docs))
	_, err := from.Pack(t.Context(), PackRequest{Path: filepath.Join(t.TempDir(), "b.gloss")})
	wantError(t, err, "gloss sync")

	to := newFixture(t, map[string]string{"old.md": "Herons wade."})
	to.add()
	to.search("herons", Vector) // what a running reader has cached must go
	for range 2 {
		must(t, unpack(t, to.open(to.dir, to.opts), data))
	}
	for range 2 {
		for word, content := range map[string]string{"Otters": "Otters sleep.", "Badgers": "Badgers dig.", "Cats": "Cats purr."} {
			s := to.source(to.search(content, Vector)[0].Passage)
			if held, _ := os.ReadFile(s.Path); s.Stale || string(held) != content || !strings.HasPrefix(s.Path, to.dir) || len(to.search(word, Keyword)) != 1 {
				t.Errorf("%s: %+v holds %q", word, s, held)
			}
		}
		if r := to.sync(); r.Unchanged != 3 || r.Added+r.Removed+r.Embedded > 0 {
			t.Errorf("a sync did %+v", r)
		}
		moved := filepath.Join(t.TempDir(), "moved")
		must(t, os.CopyFS(moved, os.DirFS(to.dir)))
		to.Index = to.open(moved, to.opts)
	}
	must(t, os.WriteFile(filepath.Join(to.dir, "documents/notes/茶.md"), []byte("My own edit."), 0o600))
	wantError(t, unpack(t, to.Index, data), "move it away")
}

func TestABadPackChangesNothing(t *testing.T) {
	f := newFixture(t, map[string]string{"a.md": "Otters sleep."})
	f.add()
	good := f.pack()
	of := func(files ...pack.File) []byte {
		var b bytes.Buffer
		must(t, pack.Write(t.Context(), &b, files, true, func(int64) {}))
		return b.Bytes()
	}
	rezipped := func(old, changed string) []byte {
		zipped, _ := gzip.NewReader(bytes.NewReader(good))
		plain, _ := io.ReadAll(zipped)
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		w.Write(bytes.Replace(plain, []byte(old), []byte(changed), 1))
		w.Close()
		return b.Bytes()
	}
	flipped := bytes.Clone(good)
	flipped[len(flipped)/2] ^= 1
	db, _ := f.database()
	outward, err := db.Copy(t.Context(), map[string]string{f.docs: store.Documents + "/../.."})
	must(t, err)
	defer outward.Close()
	for _, c := range []struct {
		want string
		data []byte
	}{
		{"not a file that", []byte("hello")},
		{"damaged", good[:len(good)-4]},
		{"damaged", good[:len(good)/2]},
		{"refused", flipped},
		{"a.md is wrong", rezipped("Otters", "Others")},
		{"upgrade Gloss", rezipped("pack 1", "pack 2")},
		{"own folder", of(pack.File{Name: "documents/../../escaped", Path: f.doc("a.md")})},
		{"own folder", of(pack.File{Name: f.doc("escaped"), Path: f.doc("a.md")})},
		{"does not belong", of(pack.File{Name: "tokens.json", Path: f.doc("a.md")})},
		{"outside the pack", of(pack.File{Name: databaseFile, Size: outward.Size, Export: func(w io.Writer) error { return outward.Export(t.Context(), w) }})},
	} {
		wantError(t, unpack(t, f.Index, c.data), c.want)
		f.wantFound("otters", "a.md")
	}
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(f.dir), "*.unpacking-*")); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}

func TestAnEncryptedPackOpensOnlyWholeAndWithItsKey(t *testing.T) {
	from, to := newFixture(t, map[string]string{"a.md": "Otters sleep."}), newFixture(t, map[string]string{"old.md": "Herons wade."})
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5 { // past one of age's chunks
		from.write(fmt.Sprint(i, ".txt"), fmt.Sprint(random.Perm(3000)))
	}
	from.add()
	to.add()
	key, _ := age.GenerateX25519Identity()
	other, _ := age.GenerateX25519Identity()
	forKey, withWords := from.packWith(PackRequest{Recipients: []string{"# ours\r\n" + key.Recipient().String() + "\r\n"}}), from.packWith(PackRequest{Passphrase: "口令 horse"})
	open := func(data []byte, passphrase string, identities ...string) error {
		return to.Unpack(t.Context(), UnpackRequest{Pack: bytes.NewReader(data), Passphrase: passphrase, Identities: identities, Verified: func() error { return nil }})
	}
	wantError(t, open(forKey, ""), "--identity")
	wantError(t, open(forKey, "", other.String()), "another key")
	wantError(t, open(forKey, "", key.Recipient().String()), "age-keygen")
	wantError(t, open(withWords, "horse"), "passphrase is wrong")
	if err := open(withWords, "", key.String()); !errors.Is(err, ErrNeedsPassphrase) {
		t.Error(err)
	}
	for _, at := range []int{0, 20, 40, 100, 150, 170, 200, len(forKey) / 2, len(forKey) - 1} {
		changed := bytes.Clone(forKey)
		changed[at] ^= 1
		wantError(t, open(changed, "", key.String()), "damaged")
		wantError(t, open(forKey[:at], "", key.String()), "damaged")
	}
	wantError(t, open(append(bytes.Clone(forKey), 0), "", key.String()), "damaged")
	to.wantFound("herons", "old.md")
	to.wantErased([]string{"Otters"})

	must(t, errors.Join(open(withWords, "口令 horse"), open(forKey, "", other.String(), key.String())))
	if len(to.search("otters", Keyword)) != 1 {
		t.Error("nothing was unpacked")
	}
	_, err := from.Pack(t.Context(), PackRequest{Path: filepath.Join(t.TempDir(), "a"), Recipients: []string{key.String()}})
	if wantError(t, err, "not a public key"); strings.Contains(err.Error(), key.String()) {
		t.Error("the error shows the secret key")
	}

	if _, err := exec.LookPath("age"); err != nil {
		t.Skip("the program age is not installed")
	}
	identity := filepath.Join(t.TempDir(), "key.txt")
	must(t, os.WriteFile(identity, []byte(key.String()), 0o600))
	program := exec.Command("age", "--decrypt", "--identity", identity)
	program.Stdin = bytes.NewReader(forKey)
	plain, err := program.Output()
	must(t, errors.Join(err, open(plain, "")))
}

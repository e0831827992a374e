// Package access decides who may use a server, and records what they did.
//
// Its files are in a folder of their own for each index, so a copy of an index holds no
// token and no question.
package access

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// prefix starts every token, and tells one from the placeholder that an OpenAI client sends.
const prefix = "gloss_"

// State is the folder of one index's tokens, audit log and corrections.
type State string

// StateOf returns the state of the index in a folder, which is given as an absolute path.
func StateOf(index string) State {
	own := filepath.Join(xdg.StateHome, "gloss", fmt.Sprintf("%.8x", sha256.Sum256([]byte(index))))
	return State(cmp.Or(os.Getenv("GLOSS_STATE"), own))
}

// Path returns that of one of the state's files.
func (s State) Path(name string) string { return filepath.Join(string(s), name) }

// Update replaces a file of the state atomically, and one process at a time. A missing file is empty.
func (s State) Update(name string, change func([]byte) ([]byte, error)) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.Path("lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	data, err := s.read(name)
	if err != nil {
		return err
	}
	if data, err = change(data); err != nil {
		return err
	}
	return renameio.WriteFile(s.Path(name), data, 0o600)
}

func (s State) read(name string) ([]byte, error) {
	data, err := os.ReadFile(s.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Token is what is stored of a token. Its secret is not.
type Token struct {
	Caller
	Created time.Time `json:"created"`
	Hash    string    `json:"hash,omitempty"`
}

const tokensFile = "tokens.json"

// A secret has 130 random bits, so a slow hash would add nothing.
func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Tokens returns the tokens, oldest first.
func (s State) Tokens() ([]Token, error) {
	data, err := s.read(tokensFile)
	if err != nil {
		return nil, err
	}
	return s.parse(data)
}

func (s State) parse(data []byte) ([]Token, error) {
	tokens := []Token{}
	if data == nil {
		return tokens, nil
	}
	if err := json.Unmarshal(data, &tokens); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): delete it, and make the tokens again", s.Path(tokensFile), err)
	}
	return tokens, nil
}

func (s State) change(edit func([]Token) ([]Token, error)) error {
	return s.Update(tokensFile, func(data []byte) ([]byte, error) {
		tokens, err := s.parse(data)
		if err != nil {
			return nil, err
		}
		if tokens, err = edit(tokens); err != nil {
			return nil, err
		}
		return json.MarshalIndent(tokens, "", "\t")
	})
}

var goodName = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM ._@-]{0,63}$`)

// Add makes a token that is limited to some files and folders, or to none, and returns its secret.
func (s State) Add(name string, in []string, write bool) (secret string, err error) {
	if !goodName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a token: use up to 64 letters, digits, spaces and . _ @ -", name)
	}
	if in, err = Limit(in); err != nil {
		return "", err
	}
	secret = prefix + rand.Text()
	return secret, s.change(func(tokens []Token) ([]Token, error) {
		if slices.ContainsFunc(tokens, func(t Token) bool { return t.Name == name }) {
			return nil, fmt.Errorf("there is already a token named %q: revoke it, or choose another name", name)
		}
		return append(tokens, Token{Caller{name, in, write}, time.Now().Truncate(time.Second), hashOf(secret)}), nil
	})
}

// Revoke deletes a token. A server that is running refuses it from its next request on.
func (s State) Revoke(name string) error {
	return s.change(func(tokens []Token) ([]Token, error) {
		i := slices.IndexFunc(tokens, func(t Token) bool { return t.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no token is named %q; `gloss token list` names them", name)
		}
		return slices.Delete(tokens, i, i+1), nil
	})
}

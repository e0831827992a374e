// Package access decides who may use a server. Nobody may without a token.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/gloss/gloss/internal/state"
)

// Keyring holds the tokens of one index's server.
type Keyring struct{ state.Folder }

// KeyringOf returns that of the index in a folder, which is given as an absolute path.
func KeyringOf(index string) Keyring { return Keyring{state.Of(index)} }

// Token is what is stored of a token.
type Token struct {
	Caller
	Created time.Time `json:"created"`
	Hash    string    `json:"hash,omitempty"`
	// Secret is empty in all but Keyring.Owner's.
	Secret string `json:"secret,omitempty"`
}

const tokensFile = "tokens.json"

// A secret has 130 random bits, so a slow hash would add nothing.
func hashOf(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Tokens returns the tokens, oldest first.
func (k Keyring) Tokens() ([]Token, error) {
	data, err := k.Read(tokensFile)
	if err != nil {
		return nil, err
	}
	return k.parse(data)
}

func (k Keyring) parse(data []byte) ([]Token, error) {
	tokens := []Token{}
	if data == nil {
		return tokens, nil
	}
	if err := json.Unmarshal(data, &tokens); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): delete it, and make the tokens again", k.Path(tokensFile), err)
	}
	return tokens, nil
}

func (k Keyring) change(edit func([]Token) ([]Token, error)) error {
	return k.Update(tokensFile, func(data []byte) ([]byte, error) {
		tokens, err := k.parse(data)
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
func (k Keyring) Add(name string, in []string, write bool) (secret string, err error) {
	if !goodName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a token: use up to 64 letters, digits, spaces and . _ @ -", name)
	}
	if in, err = Limit(in); err != nil {
		return "", err
	}
	token, secret := newToken(Caller{name, in, write})
	return secret, k.change(func(tokens []Token) ([]Token, error) {
		if slices.ContainsFunc(tokens, named(name)) {
			return nil, fmt.Errorf("there is already a token named %q: revoke it, or choose another name", name)
		}
		return append(tokens, token), nil
	})
}

func newToken(c Caller) (_ Token, secret string) {
	secret = "gloss_" + rand.Text()
	return Token{Caller: c, Created: time.Now().Truncate(time.Second), Hash: hashOf(secret)}, secret
}

func named(name string) func(Token) bool { return func(t Token) bool { return t.Name == name } }

// ErrDenied is returned for a token that is missing, unknown or revoked.
var ErrDenied = errors.New("a valid token is needed: send \"Authorization: Bearer TOKEN\", with one from `gloss token add NAME`")

// Admit returns the caller who holds a secret.
func (k Keyring) Admit(secret string) (Caller, error) {
	tokens, err := k.Tokens()
	if err != nil {
		return Caller{}, err
	}
	hash := hashOf(secret)
	if i := slices.IndexFunc(tokens, func(t Token) bool { return t.Hash == hash }); i >= 0 {
		return tokens[i].Caller, nil
	}
	return Caller{}, ErrDenied
}

// Revoke deletes a token. A server that is running refuses it from its next request on.
func (k Keyring) Revoke(name string) error {
	return k.change(func(tokens []Token) ([]Token, error) {
		i := slices.IndexFunc(tokens, named(name))
		if i < 0 {
			return nil, fmt.Errorf("no token is named %q; `gloss token list` names them", name)
		}
		return slices.Delete(tokens, i, i+1), nil
	})
}

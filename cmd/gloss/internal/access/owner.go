package access

import (
	"errors"
	"fmt"
	"slices"
)

// addressFile holds the URL at which the server last listened.
const addressFile = "address"

// Owner returns the secret of the token that signs the owner's page in, and makes that token if
// there is none. It is the only one whose secret is stored, so that it can be printed again.
func (k Keyring) Owner() (secret string, made bool, _ error) {
	find := func(tokens []Token) {
		if i := slices.IndexFunc(tokens, func(t Token) bool { return t.Secret != "" }); i >= 0 {
			secret = tokens[i].Secret
		}
	}
	tokens, err := k.Tokens()
	if find(tokens); err != nil || secret != "" {
		return secret, false, err
	}
	err = k.change(func(tokens []Token) ([]Token, error) {
		if find(tokens); secret != "" {
			return tokens, nil
		}
		name := "owner"
		for n := 2; slices.ContainsFunc(tokens, named(name)); n++ {
			name = fmt.Sprint("owner", n)
		}
		var token Token
		token, secret = newToken(Caller{name, []string{}, true})
		token.Secret, made = secret, true
		return append(tokens, token), nil
	})
	return secret, made, err
}

// SetAddress records the URL at which the server listens.
func (k Keyring) SetAddress(url string) error {
	if old, _ := k.Read(addressFile); string(old) == url {
		return nil
	}
	return k.Update(addressFile, func([]byte) ([]byte, error) { return []byte(url), nil })
}

// Link returns a link that signs the page in as the owner, and the secret in it. That is in the
// fragment, which a browser sends to no server. The link leads to where the server last listened
// or, before its first start, to usual.
func (k Keyring) Link(usual string) (link, secret string, _ error) {
	url, err := k.Read(addressFile)
	if url == nil {
		url = []byte(usual)
	}
	secret, _, unmade := k.Owner()
	return fmt.Sprintf("%s/#token=%s", url, secret), secret, errors.Join(err, unmade)
}

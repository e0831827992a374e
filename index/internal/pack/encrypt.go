package pack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"filippo.io/age"
)

const ageStart = "age-encryption.org/"

// ErrNeedsPassphrase is returned for a pack that has a passphrase, when none was given.
var ErrNeedsPassphrase = errors.New("the pack is encrypted with a passphrase, and none was given")

// Recipients are those who can open a pack. With none, it is not encrypted.
type Recipients []age.Recipient

// ParseRecipients takes a passphrase, or texts that each hold age's public keys, one on a line.
func ParseRecipients(passphrase string, keys []string) (all Recipients, _ error) {
	if passphrase != "" {
		if len(keys) > 0 {
			return nil, errors.New("a pack has a passphrase or recipients, and not both")
		}
		recipient, err := age.NewScryptRecipient(passphrase)
		return Recipients{recipient}, err
	}
	for _, text := range keys {
		some, err := age.ParseRecipients(strings.NewReader(text))
		if err != nil {
			// age's own error may quote a secret key that was given by mistake.
			return nil, errors.New("a recipient is not a public key of age's, which starts with age1; `age-keygen -y FILE` prints that of a secret key")
		}
		all = append(all, some...)
	}
	return all, nil
}

// Encrypt calls write with a writer that encrypts into w.
func (r Recipients) Encrypt(w io.Writer, write func(io.Writer) error) error {
	if len(r) == 0 {
		return write(w)
	}
	sealed, err := age.Encrypt(w, r...)
	if err == nil {
		err = write(sealed)
	}
	if err != nil {
		return err
	}
	return sealed.Close()
}

// Encrypted reports whether r starts as a file in age's format does.
func Encrypted(r *bufio.Reader) bool {
	start, _ := r.Peek(len(ageStart))
	return bytes.Equal(start, []byte(ageStart))
}

// Decrypt returns the plain pack in r. keys are texts that each hold age's secret keys.
// A changed byte is an error here if it is in the header, and else when it is read.
func Decrypt(r io.Reader, passphrase string, keys []string) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if !Encrypted(buffered) {
		return buffered, nil
	}
	identities := []age.Identity{nobody{}}
	if own, err := age.NewScryptIdentity(passphrase); err == nil {
		identities = append(identities, own)
	}
	for _, text := range keys {
		some, err := age.ParseIdentities(strings.NewReader(text))
		if err != nil {
			return nil, errors.New("the identity is not a file of secret keys as `age-keygen` writes it")
		}
		identities = append(identities, some...)
	}
	plain, err := age.Decrypt(buffered, identities...)
	unmatched, ok := errors.AsType[*age.NoIdentityMatchError](err)
	switch {
	case err == nil:
		return plain, nil
	case !ok:
		return nil, fmt.Errorf("the pack is refused: %w", damaged(err))
	case slices.Contains(unmatched.StanzaTypes, "scrypt") && passphrase == "":
		return nil, ErrNeedsPassphrase
	case slices.Contains(unmatched.StanzaTypes, "scrypt"):
		return nil, errors.New("the passphrase is wrong, or the pack's start is damaged; nothing was unpacked")
	case len(keys) == 0:
		return nil, errors.New("the pack is encrypted for a recipient's key: name the file of the secret key with --identity")
	}
	return nil, errors.New("the pack was encrypted for another key, or its start is damaged; nothing was unpacked")
}

// nobody opens nothing. With it, age says what kind of key a file wants even if none was given.
type nobody struct{}

func (nobody) Unwrap([]*age.Stanza) ([]byte, error) { return nil, age.ErrIncorrectIdentity }

package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

// passphrase returns GLOSS_PASSPHRASE, or else asks each of some prompts on the terminal, and
// wants the same answer to all. It is never a flag's value, which other users could see.
func (a *app) passphrase(ctx context.Context, prompts ...string) (passphrase string, _ error) {
	if passphrase = os.Getenv("GLOSS_PASSPHRASE"); passphrase != "" {
		return passphrase, nil
	}
	in, ok := a.stdin.(*os.File)
	if !ok || !term.IsTerminal(int(in.Fd())) {
		return "", errors.New("a passphrase is needed: run this in a terminal, or set GLOSS_PASSPHRASE")
	}
	if echoing, err := term.GetState(int(in.Fd())); err == nil {
		defer context.AfterFunc(ctx, func() { term.Restore(int(in.Fd()), echoing) })()
	}
	for i, prompt := range prompts {
		fmt.Fprint(a.progress.out, prompt)
		typed, err := term.ReadPassword(int(in.Fd()))
		switch fmt.Fprintln(a.progress.out); {
		case err != nil:
			return "", err
		case len(typed) == 0:
			return "", errors.New("the passphrase is empty")
		case i > 0 && string(typed) != passphrase:
			return "", errors.New("the two passphrases differ")
		}
		passphrase = string(typed)
	}
	return passphrase, nil
}

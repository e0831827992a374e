package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

func (a *app) packCommand() *cobra.Command {
	var req engine.PackRequest
	var passphrase bool
	var recipients []string
	command := &cobra.Command{
		Use:   "pack FILE",
		Short: "Write the index and its documents into one file, for another machine",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if (len(args) == 1) == (req.Path != "") || req.Multilingual && !req.Models {
				return usage("name one file to write; --multilingual goes with --models")
			} else if len(args) == 1 {
				req.Path = args[0]
			}
			for _, keys := range recipients {
				if !strings.HasPrefix(keys, "age1") {
					var err error
					if keys, err = text.ReadFile(keys); err != nil {
						return usage("--recipient takes a public key, which starts with age1, or a file of them: %v", errors.Unwrap(err))
					}
				}
				req.Recipients = append(req.Recipients, keys)
			}
			if req.OnEvent = a.progress.event; passphrase {
				var err error
				if req.Passphrase, err = a.passphrase(ctx, "Passphrase: ", "Again: "); err != nil {
					return err
				}
			}
			r, err := e.Pack(ctx, req)
			if err != nil {
				return err
			}
			secrecy := map[bool]string{true: "It is encrypted.", false: "It is not encrypted; --passphrase or --recipient would do that."}[r.Encrypted]
			return a.print(r, func(p *page) { p.line("%s, %s, holds %s. %s", r.Path, size(r.Bytes), contents(r), secrecy) })
		}),
	}
	f := command.Flags()
	f.StringVarP(&req.Path, "output", "o", "", "the `file`, if it is not given as an argument")
	f.BoolVar(&req.Models, "models", false, "add the models that the profile and flags choose")
	f.BoolVar(&req.Multilingual, "multilingual", false, "and those for other languages, even if the index is in English")
	f.BoolVar(&passphrase, "passphrase", false, "encrypt it with a passphrase, which is asked for or taken from GLOSS_PASSPHRASE")
	f.StringArrayVar(&recipients, "recipient", nil, "encrypt it for this public `key` of age's, or a file of them (may be repeated)")
	command.MarkFlagsMutuallyExclusive("passphrase", "recipient")
	return command
}

func (a *app) unpackCommand() *cobra.Command {
	var identities []string
	command := &cobra.Command{
		Use:   "unpack FILE",
		Short: "Verify a pack, and put it in place of the index",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req := engine.UnpackRequest{Path: args[0], OnEvent: a.progress.event}
			for _, path := range identities {
				keys, err := text.ReadFile(path)
				if err != nil {
					return usage("--identity takes a file of secret keys: %v", errors.Unwrap(err))
				}
				req.Identities = append(req.Identities, keys)
			}
			r, err := e.Unpack(ctx, req)
			if errors.Is(err, engine.ErrNeedsPassphrase) {
				if req.Passphrase, err = a.passphrase(ctx, "The pack's passphrase: "); err == nil {
					r, err = e.Unpack(ctx, req)
				}
			}
			if err != nil {
				return err
			}
			return a.print(r, func(p *page) {
				p.line("Unpacked %s. The index is %s.", contents(r), e.IndexDir())
				if profile := profileOf(r.Models); profile != "" && profile != a.options.Profile {
					p.line("Ask with --profile %s, or set GLOSS_PROFILE=%[1]s.", profile)
				}
			})
		}),
	}
	command.Flags().StringArrayVar(&identities, "identity", nil, "the `file` of the secret key that the pack was encrypted for (may be repeated)")
	return command
}

func contents(r *engine.PackResult) string {
	if len(r.Models) == 0 {
		return plural(r.Files, "file") + " and no models"
	}
	return plural(r.Files, "file") + " and the models " + strings.Join(r.Models, ", ")
}

// profileOf returns the profile whose generator is among some models, or "".
func profileOf(names []string) string {
	for _, profile := range models.Profiles {
		if roles, _ := models.Profile(profile); slices.Contains(names, roles[models.Generator]) {
			return profile
		}
	}
	return ""
}

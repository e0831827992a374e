package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

func (a *app) packCommand() *cobra.Command {
	var req engine.PackRequest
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
			req.OnEvent = a.progress.event
			r, err := e.Pack(ctx, req)
			if err != nil {
				return err
			}
			return a.print(r, func(p *page) { p.line("%s, %s, holds %s. It is not encrypted.", r.Path, size(r.Bytes), contents(r)) })
		}),
	}
	f := command.Flags()
	f.StringVarP(&req.Path, "output", "o", "", "the `file`, if it is not given as an argument")
	f.BoolVar(&req.Models, "models", false, "add the models that the profile and flags choose")
	f.BoolVar(&req.Multilingual, "multilingual", false, "and those for other languages, even if the index is in English")
	return command
}

func (a *app) unpackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unpack FILE",
		Short: "Verify a pack, and put it in place of the index",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			r, err := e.Unpack(ctx, engine.UnpackRequest{Path: args[0], OnEvent: a.progress.event})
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

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/gloss/gloss/models"
)

func (a *app) modelsCommand() *cobra.Command {
	withConfig := func(run func(context.Context, models.Config, []string) error) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, args []string) error {
			config, err := a.modelConfig()
			if err != nil {
				return err
			}
			return run(command.Context(), config, args)
		}
	}
	command := &cobra.Command{Use: "models", Short: "List, fetch and remove models", Args: cobra.NoArgs, RunE: withConfig(a.listModels)}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "Show the catalogue and what is on disk", Args: cobra.NoArgs, RunE: withConfig(a.listModels)},
		&cobra.Command{
			Use: "pull [NAME...]", Short: "Fetch catalogue models, or with no name those that the profile and flags choose",
			Example: "  gloss models pull --profile edge\n  gloss models pull --generator OWNER/REPO", RunE: withConfig(a.pullModels),
		},
		&cobra.Command{Use: "remove NAME...", Short: "Delete models from the store", Args: cobra.MinimumNArgs(1), RunE: withConfig(a.removeModels)},
	)
	return command
}

type listedModel struct {
	Name     string      `json:"name"`
	Role     models.Role `json:"role"`
	Repo     string      `json:"repo"`
	Licence  string      `json:"licence"`
	Download int64       `json:"download_bytes"`
	Present  bool        `json:"present"`
	Size     int64       `json:"bytes"`
	Path     string      `json:"path"`
	Problem  string      `json:"problem,omitempty"`
}

func (a *app) listModels(_ context.Context, config models.Config, _ []string) error {
	listed, err := config.Store.List()
	if err != nil {
		return err
	}
	var all []listedModel
	rows := []string{"name\trole\tlicence\tdownload\ton disk"}
	for _, l := range listed {
		all = append(all, listedModel{l.Name, l.Entry.Role, l.Entry.Repo, l.Entry.Licence, l.Entry.DownloadSize(), l.Present, l.Size, l.Dir, l.Problem})
		state := size(l.Size)
		if l.Problem != "" {
			state += " (" + l.Problem + ")"
		} else if !l.Present && l.Size > 0 {
			state += " (unfinished)"
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s", l.Name, l.Entry.Role, l.Entry.Licence, size(l.Entry.DownloadSize()), state))
	}
	return a.print(map[string]any{"store": config.Store.Dir, "models": all}, func(p *page) {
		p.table(rows...)
		p.line("\nThe store is %s; GLOSS_MODELS names another.", config.Store.Dir)
	})
}

func size(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return humanize.Bytes(uint64(bytes))
}

// wantedModels returns the models to pull.
func wantedModels(config models.Config, names []string) (needs []models.Need, err error) {
	catalogue := models.Catalogue()
	for _, name := range names {
		i := slices.IndexFunc(catalogue, func(e models.Entry) bool { return e.Name == name || e.Repo == name })
		if i < 0 {
			return nil, usage("%q is not in the catalogue (see `gloss models list`); fetch another model by its role, as in `gloss models pull --generator %s`", name, name)
		}
		needs = append(needs, models.Need{Role: catalogue[i].Role, Spec: catalogue[i].Name})
	}
	if len(names) > 0 {
		return needs, nil
	}
	set, err := models.NewSet(config)
	if err != nil {
		return nil, usageError{err}
	}
	return set.Needs(false), nil
}

type pulledModel struct {
	Name string      `json:"name"`
	Role models.Role `json:"role"`
	Path string      `json:"path"`
}

func (a *app) pullModels(ctx context.Context, config models.Config, names []string) error {
	needs, err := wantedModels(config, names)
	if err != nil {
		return err
	}
	var specs []string
	for _, need := range needs {
		specs = append(specs, need.Spec)
	}
	store := config.Store
	download, disk, err := store.Missing(specs...)
	if err != nil {
		return err
	}
	if download > 0 && !store.Offline {
		a.progress.say("Downloading %s into %s, which needs %s of disk at the peak.", size(download), store.Dir, size(disk))
		if err := store.CheckDisk(disk); err != nil {
			return err
		}
	}
	var pulled []pulledModel
	var rows []string
	for _, need := range needs {
		local, err := store.Fetch(ctx, need.Role, need.Spec)
		if err != nil {
			return err
		}
		pulled = append(pulled, pulledModel{local.Name, need.Role, local.Path})
		rows = append(rows, local.Name+"\t"+local.Path)
	}
	return a.print(map[string]any{"models": pulled}, func(p *page) { p.table(rows...) })
}

func (a *app) removeModels(_ context.Context, config models.Config, names []string) error {
	for _, name := range names {
		if err := config.Store.Remove(name); err != nil {
			return err
		}
	}
	return a.print(map[string]any{"removed": names}, func(p *page) { p.line("Removed %s.", plural(len(names), "model")) })
}

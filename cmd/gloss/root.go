package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log"
	"os"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

// app holds the global flags and the streams.
type app struct {
	options       engine.Options
	json, verbose bool
	cached        []string // the files and folders of which ask --from keeps an index

	stdin    io.Reader
	stdout   io.Writer
	progress *progress
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "gloss",
		Short:         "Answer questions from your own documents, offline, with evidence",
		Example:       "  gloss ask --from ~/Documents \"When does the lease end?\"",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	f, o := root.PersistentFlags(), &a.options
	f.StringVar(&o.Index, "index", "", "the index `folder` (default $GLOSS_INDEX, or in your data folder)")
	f.StringVar(&o.Profile, "profile", cmp.Or(os.Getenv("GLOSS_PROFILE"), "default"), "the set of models: default, edge or tiny; GLOSS_PROFILE sets it too")
	f.StringVar(&o.Generator, "generator", "", "the `model` that answers: a catalogue name, a hub name, a path or URL#MODEL")
	f.StringVar(&o.Reranker, "reranker", "", "a second `model` to score and annotate passages")
	f.StringVar(&o.GeneratorLoRA, "generator-lora", "", "the generator's adapter: the `path` of a PEFT folder or a GGUF file")
	f.StringVar(&o.RerankerLoRA, "reranker-lora", "", "the `path` of the reranker's adapter")
	f.StringVar(&o.Prompts, "prompts", "", "a `folder` of files that replace the built-in prompts")
	f.StringVar(&o.Embedder, "embedder", "", "the `model` that makes vectors")
	f.StringVar(&o.CrossEncoder, "cross-encoder", "", "the `model` that orders candidates")
	f.StringVar(&o.Judge, "judge", "", "the entailment `model` that checks sentences")
	f.IntVar(&o.Threads, "threads", 0, "threads to compute with (default one for each physical core)")
	f.StringVar(&o.Device, "device", "auto", "where language models run: auto, cpu, cuda or metal")
	f.BoolVar(&o.Offline, "offline", false, "never download a model")
	f.BoolVar(&a.json, "json", false, "print the result as one JSON object")
	f.BoolVar(&a.verbose, "verbose", false, "show the libraries' logs")
	root.AddCommand(a.addCommand(), a.syncCommand(), a.removeCommand(), a.statusCommand(), a.checkCommand(),
		a.searchCommand(), a.askCommand(), a.verifyCommand(), a.showCommand(),
		a.chatCommand(), a.serveCommand(), a.tokenCommand(), a.mcpCommand(), a.evalCommand(), a.reportCommand(),
		a.calibrateCommand(), a.distillCommand(), a.benchCommand(), a.modelsCommand(),
		a.packCommand(), a.unpackCommand(), a.doctorCommand())
	return root
}

func (a *app) open(ctx context.Context) (*engine.Engine, error) {
	a.cached = engine.TidyCachedIndexes(ctx)
	return engine.Open(ctx, a.engineOptions())
}

// engineOptions also sends the libraries' logs where they belong.
func (a *app) engineOptions() engine.Options {
	// bleve reports through package log what it also returns as an error.
	if log.SetOutput(io.Discard); a.verbose {
		a.options.Log = a.progress.out
		log.SetOutput(a.progress.out)
	}
	return a.options
}

// modelConfig returns the models that the global flags choose, for the commands
// that manage or measure models directly.
func (a *app) modelConfig() (models.Config, error) {
	dir, err := models.DefaultDir()
	o := a.options
	return models.Config{
		Store:   models.Store{Dir: dir, Offline: o.Offline, OnProgress: a.progress.modelEvent},
		Profile: o.Profile, Device: o.Device, Threads: o.Threads,
		Adapters: map[models.Role]string{models.Generator: o.GeneratorLoRA, models.Reranker: o.RerankerLoRA},
		Specs: map[models.Role]string{
			models.Generator: o.Generator, models.Reranker: o.Reranker, models.Embedder: o.Embedder,
			models.CrossEncoder: o.CrossEncoder, models.Judge: o.Judge,
		},
	}, err
}

// withEngine makes a command that runs with the engine open.
func (a *app) withEngine(run func(ctx context.Context, e *engine.Engine, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		e, err := a.open(command.Context())
		if err != nil {
			return err
		}
		defer e.Close()
		return run(command.Context(), e, args)
	}
}

// print writes a result: as JSON if that was asked for, and otherwise as text
// writes it.
func (a *app) print(result any, text func(*page)) error {
	a.progress.clear()
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var p page
	text(&p)
	_, err := io.WriteString(a.stdout, printable(p.String()))
	return err
}

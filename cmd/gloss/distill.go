package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

type distillOptions struct {
	engine.DistillRequest
	output, format, teacher string
}

// example is a line of the training file.
type example struct {
	Sample     int              `json:"sample"`
	Messages   []engine.Message `json:"messages,omitempty"`
	Prompt     []engine.Message `json:"prompt,omitempty"`
	Completion []engine.Message `json:"completion,omitempty"`
}

func (a *app) distillCommand() *cobra.Command {
	var o distillOptions
	command := &cobra.Command{
		Use:   "distill -o FILE.jsonl",
		Short: "Have a teacher write a reranker's training data from the indexed documents",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.distill(command.Context(), o) },
	}
	f := command.Flags()
	f.StringVarP(&o.output, "output", "o", "", "the JSONL `file` to write or go on with")
	f.IntVarP(&o.N, "count", "n", 500, "how many triples of query, passage and annotation")
	f.StringVar(&o.teacher, "teacher", "", "the `model` that writes them, named as --generator is (default the generator)")
	f.StringVar(&o.format, "format", "messages", "messages; or completion, which keeps the prompt apart so that a trainer learns only the reply")
	f.Uint32Var(&o.Seed, "seed", 0, "decides which passages are asked about")
	scopeFlags(command, &o.Scope)
	return command
}

func (a *app) distill(ctx context.Context, o distillOptions) error {
	if o.output == "" || o.N < 1 || o.format != "messages" && o.format != "completion" {
		return usage("name a file with -o, a positive -n, and the format messages or completion")
	}
	a.options.Generator = cmp.Or(o.teacher, a.options.Generator)
	e, err := a.open(ctx)
	if err != nil {
		return err
	}
	defer e.Close()
	file, err := os.OpenFile(o.output, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	have, err := o.resume(file)
	if err != nil {
		return err
	}
	wanted := o.N
	o.N, o.OnEvent = max(wanted-have, 0), a.progress.quietEvent
	o.OnTriples = func(triples []engine.Triple) error {
		have += len(triples)
		a.progress.say("%d/%d triples", have, wanted)
		_, err := file.Write(o.lines(triples))
		return err
	}
	result, err := e.Distill(ctx, o.DistillRequest)
	if err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.line("%s from %s; scores 1 to 5: %v. %s now holds %d.", plural(result.Triples, "triple"), plural(result.Questions, "question"), result.Scores, o.output, have)
		for _, reason := range slices.Sorted(maps.Keys(result.Dropped)) {
			p.line("Dropped %d: %s.", result.Dropped[reason], reason)
		}
		if have < wanted {
			p.line("No passage is left to ask about.")
		}
	})
}

// resume counts the file's whole lines, and skips the passages that they came from.
func (o *distillOptions) resume(file *os.File) (lines int, _ error) {
	content, err := io.ReadAll(file)
	if err != nil {
		return 0, err
	}
	for line := range bytes.Lines(content) {
		if !bytes.HasSuffix(line, []byte("\n")) && bytes.HasPrefix(line, []byte(`{"sample":`)) { // a kill cut it off
			return lines, file.Truncate(int64(len(content) - len(line)))
		}
		var x example
		if lines++; json.Unmarshal(line, &x) != nil || x.Sample < 1 || (x.Messages != nil) != (o.format == "messages") {
			return 0, fmt.Errorf("%s, line %d is not what distill writes in the format %s: name another file", o.output, lines, o.format)
		}
		o.Skip = max(o.Skip, x.Sample)
	}
	return lines, nil
}

func (o *distillOptions) lines(triples []engine.Triple) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	for _, t := range triples {
		x := example{Sample: t.Sample, Messages: t.Messages}
		if last := len(t.Messages) - 1; o.format == "completion" {
			x = example{Sample: t.Sample, Prompt: t.Messages[:last], Completion: t.Messages[last:]}
		}
		encoder.Encode(x)
	}
	return b.Bytes()
}

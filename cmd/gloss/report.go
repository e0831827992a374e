package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/internal/private"
)

func (a *app) reportCommand() *cobra.Command {
	var output string
	var pool bool
	command := &cobra.Command{
		Use:   "report RUN...",
		Short: "Compare the folders that eval -o wrote with the first of them, and merge their shards",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, runs []string) error {
			if pool {
				return a.pool(runs, output)
			}
			c, err := bench.Compare(runs)
			if err == nil && output != "" {
				err = writeReport(c, output)
			}
			if err != nil {
				return err
			}
			return a.print(c, func(p *page) { p.comparison(c) })
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write an HTML page to this `file`; or to a .svg, only the plot of F1 against FLOPs")
	command.Flags().BoolVar(&pool, "pool", false, "sum up the runs' questions as one set, in place of comparing them")
	return command
}

func (a *app) pool(runs []string, output string) error {
	if output != "" {
		return usage("--pool prints a summary, so it takes no -o")
	}
	summary, err := bench.Pool(runs)
	if err != nil {
		return err
	}
	return a.print(summary, func(p *page) { p.summary(summary) })
}

func writeReport(c *bench.Comparison, path string) error {
	write := c.WriteHTML
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		write = c.WriteSVG
	}
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return err
	}
	if err := private.WriteFile(path, b.Bytes()); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func (p *page) comparison(c *bench.Comparison) {
	rows := []string{"run\tn"}
	for _, m := range bench.Measures {
		rows[0] += "\t" + m.Title
	}
	for _, run := range c.Runs {
		means, differences := fmt.Sprintf("%s\t%d", run.Name, run.N), fmt.Sprintf("  paired difference\t%d", run.Paired)
		for _, m := range bench.Measures {
			mean, difference := m.Cells(run)
			means, differences = means+"\t"+mean, differences+"\t"+difference
		}
		if rows = append(rows, means); run.Paired > 0 {
			rows = append(rows, differences)
		}
	}
	p.table(rows...)
	for _, run := range c.Runs {
		for _, warning := range run.Warnings {
			p.line("%s: %s.", run.Name, warning)
		}
	}
}

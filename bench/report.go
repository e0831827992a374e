package bench

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/gloss/gloss/bench/internal/report"
)

// WriteHTML writes one page, with the figures, the plots and each question's trace.
func (c *Comparison) WriteHTML(w io.Writer) error {
	page := report.Page{Plots: []report.Plot{c.costPlot(), c.coveragePlot()}}
	for _, m := range Measures {
		page.Measures = append(page.Measures, m.Title)
	}
	places := map[string]int{}
	for _, run := range c.Runs {
		settings, _ := json.MarshalIndent(run.Settings, "", "  ")
		row := report.Run{Name: run.Name, N: run.N, Settings: string(settings), Warnings: run.Warnings}
		for _, m := range Measures {
			mean, difference := m.Cells(run)
			row.Cells = append(row.Cells, [2]string{mean, difference})
		}
		page.Runs = append(page.Runs, row)
		for _, r := range run.results {
			if places[r.key()] == 0 {
				page.Questions = append(page.Questions, report.Question{ID: r.ID, Text: r.Question, Answers: r.Answers})
				places[r.key()] = len(page.Questions)
			}
			q := &page.Questions[places[r.key()]-1]
			q.Traces = append(q.Traces, report.Trace{Run: run.Name, Right: r.right(), F1: r.F1, Seconds: r.Seconds, Reward: r.Reward, Answer: r.Answer, Ranking: r.Ranking, Error: r.Error})
		}
	}
	return page.Write(w)
}

// WriteSVG writes only the plot of F1 against FLOPs.
func (c *Comparison) WriteSVG(w io.Writer) error { return c.costPlot().Write(w) }

func (c *Comparison) costPlot() report.Plot {
	plot := report.Plot{Title: "F1 against FLOPs", X: "TFLOPs per answer", Y: "F1, with its 95% interval", Log: true}
	for _, run := range c.Runs {
		series := report.Series{Name: run.Name}
		if run.F1 != nil && run.FLOPs != nil && *run.FLOPs > 0 {
			series.Points = []report.Point{{X: *run.FLOPs / 1e12, Y: *run.F1, Margin: *cmp.Or(run.F1Margin, new(0.0))}}
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}

// coveragePlot lowers the bar on support, answer by answer. A run that gives no support is one point.
func (c *Comparison) coveragePlot() report.Plot {
	plot := report.Plot{Title: "Precision against coverage", X: "share of questions answered, by falling support", Y: "share of those that are right"}
	support := func(r Result) float64 { return *cmp.Or(r.Answer.Support, new(0.0)) }
	for _, run := range c.Runs {
		answered := slices.DeleteFunc(slices.Clone(run.results), func(r Result) bool { return r.Answer == nil || r.Answer.Guess == "" || r.Facts != nil })
		slices.SortFunc(answered, func(a, b Result) int { return cmp.Compare(support(b), support(a)) })
		series := report.Series{Name: run.Name}
		var right sample
		for i, r := range answered {
			if right.count(r.right()); i == len(answered)-1 || support(answered[i+1]) < support(r) {
				series.Points = append(series.Points, report.Point{X: float64(i+1) / float64(run.N), Y: *right.mean()})
			}
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}

package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gloss/gloss/engine"
)

// metrics name no document, question or caller.
type metrics struct {
	handler                          http.Handler
	requests, answers, tokens, flops *prometheus.CounterVec
	seconds, stages                  *prometheus.HistogramVec
	cached, unloads                  prometheus.Counter
}

func newMetrics(lanes map[string]*lane) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("gloss_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help, label string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.01, 2, 15)}, []string{label})
	}
	for name, l := range lanes {
		opts := prometheus.GaugeOpts{Name: "queue_requests", Help: "Requests that are running or waiting.", ConstLabels: prometheus.Labels{"lane": name}}
		with.NewGaugeFunc(opts, func() float64 { return float64(l.inside.Load()) })
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("requests_total", "Requests.", "route", "status"),
		answers:  counter("answers_total", "Answers, cached ones too.", "verdict"),
		tokens:   counter("stage_tokens_total", "Tokens that were read, reused or written.", "stage", "kind"),
		flops:    counter("stage_flops_total", "Estimated FLOPs.", "stage"),
		seconds:  histogram("request_seconds", "The time of a request, with its wait.", "route"),
		stages:   histogram("stage_seconds", "The time of a stage within one request.", "stage"),
		cached:   counter("cached_answers_total", "Answers that came from the cache.").WithLabelValues(),
		unloads:  counter("unloads_total", "Times that idleness unloaded the models.").WithLabelValues(),
	}
}

func (m *metrics) charge(cost engine.Cost) {
	for _, s := range cost.Stages {
		m.stages.WithLabelValues(s.Name).Observe(s.Seconds)
		for kind, n := range map[string]int{"read": s.Read, "reused": s.Reused, "written": s.Written} {
			m.tokens.WithLabelValues(s.Name, kind).Add(float64(n))
		}
		if s.FLOPs != nil {
			m.flops.WithLabelValues(s.Name).Add(*s.FLOPs)
		}
	}
}

func (c *call) scrape() (http.Handler, error) { return c.metrics.handler, nil }

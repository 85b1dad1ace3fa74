// Package metrics counts what the daemon does, for Prometheus. docs/console.md lists the names.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"voiced/internal/event"
	"voiced/internal/health"
)

// Metrics may be used concurrently.
type Metrics struct {
	registry                               *prometheus.Registry
	stages                                 *prometheus.HistogramVec
	turns, refusals, sent, reports, alarms *prometheus.CounterVec
	parts                                  *prometheus.GaugeVec
}

// New also measures the process.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		registry: registry,
		stages: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "voiced_stage_seconds", Help: "How long each stage of a turn took.", Buckets: prometheus.ExponentialBuckets(0.0005, 2, 15),
		}, []string{"stage"}),
		turns:    counter("voiced_turns_total", "Utterances, by what they amounted to and what understood them.", "outcome", "by"),
		refusals: counter("voiced_refusals_total", "Reasons given for refusing a command.", "code"),
		sent:     counter("voiced_sent_total", "Confirmed commands and holds, by vehicle.", "vehicle"),
		reports:  counter("voiced_reports_total", "News of commands under way.", "kind"),
		alarms:   counter("voiced_alarms_total", "Alarms raised.", "kind"),
		parts:    with.NewGaugeVec(prometheus.GaugeOpts{Name: "voiced_part_ok", Help: "1 if a part in use is well."}, []string{"part"}),
	}
}

// Drops publishes how many things a queue has lost.
func (m *Metrics) Drops(queue string, lost func() uint64) {
	m.registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{
		Name: "voiced_dropped_total", Help: "Audio, utterances and events that were lost.", ConstLabels: prometheus.Labels{"queue": queue},
	}, func() float64 { return float64(lost()) }))
}

// Count is an event.Handler.
func (m *Metrics) Count(e event.Event) error {
	if e.Heard != nil {
		m.turns.WithLabelValues(string(e.Heard.Outcome), string(e.Heard.By)).Inc()
		m.stages.WithLabelValues("reply").Observe(e.Took.Seconds())
		for stage, ms := range e.Heard.Millis {
			m.stages.WithLabelValues(stage).Observe(ms / 1000)
		}
	}
	for _, refusal := range e.Refusals {
		m.refusals.WithLabelValues(string(refusal.Code)).Inc()
	}
	for _, vehicle := range e.Sent {
		m.sent.WithLabelValues(vehicle).Inc()
	}
	if e.Report != nil {
		m.reports.WithLabelValues(string(e.Report.Kind)).Inc()
	}
	if e.Alarm != nil && !e.Alarm.Cleared {
		m.alarms.WithLabelValues(string(e.Alarm.Kind)).Inc()
	}
	return nil
}

// Handler serves them, with the box's health at that moment.
func (m *Metrics) Handler(report func() health.Report) http.Handler {
	serve := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, part := range report().Parts {
			if part.State != health.Off {
				m.parts.WithLabelValues(part.Name).Set(map[health.State]float64{health.OK: 1}[part.State])
			}
		}
		serve.ServeHTTP(w, r)
	})
}

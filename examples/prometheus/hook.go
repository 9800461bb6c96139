// Package metrics counts verdicts for Prometheus. It is a module of its own, to be copied: the SDK does not depend on that client.
package metrics

import (
	"cmp"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/dialsieve/dialsieve/detector"
)

// Hook registers its metrics. Give the option to detector.New.
func Hook(r prometheus.Registerer) detector.Option {
	verdicts := promauto.With(r).NewCounterVec(prometheus.CounterOpts{
		Name: "dialsieve_verdicts_total", Help: "Verdicts, without live calls' updates.",
	}, []string{"modality", "model", "label", "action"})
	seconds := promauto.With(r).NewHistogramVec(prometheus.HistogramOpts{
		Name: "dialsieve_verdict_seconds", Help: "Time to reach one.", Buckets: prometheus.ExponentialBuckets(5e-6, 4, 10),
	}, []string{"modality", "live"})
	return detector.WithHook(func(e detector.Event) {
		seconds.WithLabelValues(string(e.Modality), strconv.FormatBool(e.Live)).Observe(e.Elapsed.Seconds())
		if !e.Live || e.Failed {
			verdicts.WithLabelValues(string(e.Modality), e.Model, cmp.Or(string(e.Label), "error"), string(e.Action)).Inc()
		}
	})
}

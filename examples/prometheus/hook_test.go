package metrics_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strings"

	"example.com/metrics"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
)

func ExampleHook() {
	collected := prometheus.NewRegistry()
	d := detector.New(metrics.Hook(collected), detector.WithModels(detectortest.Fake{Scores: map[string]float64{"prize": 0.95}}))
	d.DetectAll(context.Background(), []detector.Input{detector.SMS{Text: "You have won a prize"}, detector.SMS{Text: "\xff"}})

	page := httptest.NewRecorder()
	promhttp.HandlerFor(collected, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest("GET", "/metrics", nil))
	for line := range strings.Lines(page.Body.String()) {
		if strings.HasPrefix(line, "dialsieve_verdicts_total") || strings.Contains(line, "_count") {
			fmt.Print(line)
		}
	}
	// Output:
	// dialsieve_verdict_seconds_count{live="false",modality="sms"} 2
	// dialsieve_verdicts_total{action="",label="error",modality="sms",model=""} 1
	// dialsieve_verdicts_total{action="block",label="fraud",modality="sms",model="fake@1"} 1
}

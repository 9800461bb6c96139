package main

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
)

// timeFile reports the time for one row.
func timeFile(b *testing.B, name, content string, args ...string) {
	cores := runtime.GOMAXPROCS(0) // Run sets its own.
	b.Run(name, func(b *testing.B) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		for b.Loop() {
			require.Zero(b, run(b.Context(), append(args, "--json"), strings.NewReader(content), io.Discard, io.Discard))
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*strings.Count(content, "\n")), "ns/op")
	})
}

func BenchmarkFile(b *testing.B) {
	var lines, objects, table, records strings.Builder
	cells := csv.NewWriter(&table)
	require.NoError(b, cells.Write([]string{"id", "text"}))
	for _, text := range slices.Repeat(fixture.Texts(b, slices.Repeat([]string{scam}, 2000)), 20) {
		text = strings.Join(strings.Fields(text), " ")
		lines.WriteString(text + "\n")
		require.NoError(b, json.NewEncoder(&objects).Encode(map[string]string{"id": "1", "text": text}))
		require.NoError(b, cells.Write([]string{"1", text}))
	}
	cells.Flush()
	timeFile(b, "sms/lines", lines.String(), "sms", "--format", "lines")
	timeFile(b, "sms/jsonl", objects.String(), "sms")
	timeFile(b, "sms/csv", table.String(), "sms")
	timeFile(b, "call", strings.Repeat(fixture.Calls["ko"].Scam+"\n"+fixture.Calls["zh"].Honest+"\n", 1000), "call")
	require.Zero(b, run(b.Context(), []string{"simulate", "--honest-callers", "50000"}, nil, &records, io.Discard))
	timeFile(b, "cdr", records.String(), "cdr", "-")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	timeFile(b, "sms/jsonl/2core", objects.String(), "sms")
}

func buildCommand(t testing.TB) string {
	binary := filepath.Join(t.TempDir(), "dialsieve.exe")
	require.NoError(t, exec.Command("go", "build", "-o", binary).Run())
	return binary
}

// BenchmarkStart times a process from its start to its exit, with one verdict.
func BenchmarkStart(b *testing.B) {
	binary := buildCommand(b)
	for language, args := range map[string][]string{"en": {"sms", scam}, "ko": {"call", fixture.Calls["ko"].Scam}, "zh": {"call", fixture.Calls["zh"].Scam}} {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, exec.Command(binary, args...).Run())
			}
		})
	}
}

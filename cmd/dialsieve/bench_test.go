package main

import (
	"flag"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/internal/fixture"
)

var recordFile = flag.String("records", "", "a file of call records for BenchmarkCDR")

func BenchmarkCDR(b *testing.B) {
	if *recordFile == "" {
		b.Skip("this needs -records FILE")
	}
	for b.Loop() {
		require.Zero(b, run(b.Context(), []string{"cdr", "--top", "20", *recordFile}, nil, io.Discard, io.Discard))
	}
}

// BenchmarkSMSFile times one line of a plain file, from reading it to its JSON.
func BenchmarkSMSFile(b *testing.B) {
	var file strings.Builder
	texts := fixture.Texts(b, slices.Repeat([]string{scam}, 2000))
	for _, text := range slices.Repeat(texts, 5) {
		file.WriteString(strings.Join(strings.Fields(text), " ") + "\n")
	}
	for b.Loop() {
		require.Zero(b, run(b.Context(), []string{"sms", "--json", "--format", "lines"}, strings.NewReader(file.String()), io.Discard, io.Discard))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*5*len(texts)), "ns/op")
}

// BenchmarkStart times a process from its start to its exit, with one verdict.
func BenchmarkStart(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "dialsieve.exe")
	require.NoError(b, exec.Command("go", "build", "-o", binary).Run())
	for language, args := range map[string][]string{"en": {"sms", scam}, "ko": {"call", fixture.Calls["ko"].Scam}, "zh": {"call", fixture.Calls["zh"].Scam}} {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, exec.Command(binary, args...).Run())
			}
		})
	}
}

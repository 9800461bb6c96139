package main

import (
	"flag"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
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

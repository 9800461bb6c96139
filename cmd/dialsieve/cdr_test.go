package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCallersAreRankedTrainedOnAndEvaluated(t *testing.T) {
	dir := t.TempDir()
	list, records, bundle := filepath.Join(dir, "fraud.txt"), filepath.Join(dir, "day.csv"), filepath.Join(dir, "own")
	day := succeed(t, "", "simulate", "--honest-callers", "300", "--fraud-callers", "60", "--fraud", list)
	require.NoError(t, os.WriteFile(records, []byte(day+"soon,,1,2,3,x\n"), 0o600))
	fraud, err := os.ReadFile(list)
	require.NoError(t, err)

	table := succeed(t, day, "cdr", "-", "--top", "3")
	assert.Regexp(t, `^CALLER .*\n(\+999\d+ +2026-01-05 +fraud .*\n){3}\n\d+ profiles`, table)
	status, stdout, _ := command(t, day, "cdr", records, "-", "--json")
	assert.Equal(t, 1, status)
	lines := strings.SplitN(stdout, "\n", 3)
	var bad failure
	require.NoError(t, json.Unmarshal([]byte(lines[0]), &bad))
	assert.Equal(t, failure{records, strings.Count(day, "\n") + 1, bad.Error}, bad)
	var first struct{ Caller, Label, Action, Model string }
	require.NoError(t, json.Unmarshal([]byte(lines[1]), &first))
	assert.Contains(t, string(fraud), first.Caller)
	assert.Contains(t, strings.Split(table, "\n")[1], first.Caller, "the same rows twice rank alike")
	assert.Equal(t, "fraud review", first.Label+" "+first.Action)

	assert.Contains(t, succeed(t, day, "train", "--modality", "cdr", "--data", "-", "--fraud", list, "--epochs", "2", "--out", bundle), "Saved cdr@")
	assert.Contains(t, succeed(t, day, "eval", "--model", bundle, "--data", "-", "--fraud", list), "ROC AUC")
	assert.Contains(t, succeed(t, day, "cdr", "-", "--model", bundle, "--window", "7d"), "profiles:")
	assert.Contains(t, succeed(t, "", "export", bundle, "--out", filepath.Join(dir, "own.onnx")), "own.onnx\n")
	_, _, stderr := command(t, day, "train", "--modality", "cdr", "--data", "-", "--out", bundle)
	assert.Contains(t, stderr, "--fraud")
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// reportOf runs eval, and returns its page.
func reportOf(t *testing.T, wantStatus int, stdin string, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	status, stdout, stderr := command(t, stdin, append([]string{"eval", "--report", path}, args...)...)
	require.Equal(t, wantStatus, status, stderr)
	assert.Contains(t, stdout, "accuracy")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(page)
}

func TestAReportOnMessagesIsWrittenEvenIfARowFails(t *testing.T) {
	rows := "text,label\n" + scam + ",normal\nSee you at dinner tonight,fraud\n" + strings.Repeat("long ", 30000) + ",fraud\n"
	page := reportOf(t, 1, rows, "--data", "-", "--model", "en-sms", "--evade", "--fraud-share", "0.02")
	for _, want := range []string{"en-sms@", "standard input", "where 2% of traffic", ">Review<", "foreign padding", `<mark class="for s3"`, "input too long"} {
		assert.Contains(t, page, want)
	}
}

func TestAReportOnFolds(t *testing.T) {
	args := []string{"--data", "-", "--lang", "es", "--arch", "ngrams", "--size", "bits=10", "--epochs", "3", "--folds", "2"}
	rows := labelledCSV(300, "normal", "fraud", "promo")
	page := reportOf(t, 0, rows+"urgente verifique aduana bloqueada,normal\n", args...)
	for _, want := range []string{"es-sms, ngrams, in 2 folds", "<h3>Fold 2</h3>", `<mark class="for s3"`} {
		assert.Contains(t, page, want)
	}
	page = reportOf(t, 0, strings.NewReplacer(",normal", ",family", ",fraud", ",customs", ",promo", ",shops").Replace(rows), args...)
	assert.Contains(t, page, "<bdi>customs</bdi>")
	assert.NotContains(t, page, "ROC")
}

func TestAReportOnCallers(t *testing.T) {
	fraud := filepath.Join(t.TempDir(), "fraud.txt")
	records := succeed(t, "", "simulate", "--honest-callers", "100", "--fraud", fraud)
	page := reportOf(t, 0, records, "--data", "-", "--model", "cdr", "--fraud", fraud)
	for _, want := range []string{"<h3>ROC</h3>", "too_few_calls", "median seconds"} {
		assert.Contains(t, page, want)
	}
}

func TestAReportThatCannotBeWrittenIsRefusedFirst(t *testing.T) {
	dir := t.TempDir()
	data, rows := filepath.Join(dir, "rows.csv"), labelledCSV(4, "normal", "fraud")
	require.NoError(t, os.WriteFile(data, []byte(rows), 0o600))
	refused := func(want string, args ...string) {
		// The model would be the next thing to fail.
		status, _, stderr := command(t, "", append([]string{"eval", "--model", "missing"}, args...)...)
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, want)
	}
	refused("cannot write in the folder", "--data", data, "--report", filepath.Join(dir, "none", "r.html"))
	refused("not a plain file", "--data", data, "--report", dir)
	refused("name of a file", "--data", data, "--report", "")
	refused("would overwrite", "--data", data, "--report", dir+"/./rows.csv")
	refused("would overwrite", "--data", dir, "--report", data)
	refused("would overwrite", "--data", "-", "--labels", data, "--report", data)
	refused("needs --report", "--data", data, "--fraud-share", "0.1")
	refused("above 0 and below 1", "--data", data, "--report", filepath.Join(dir, "r.html"), "--fraud-share", "0")
	after, err := os.ReadFile(data)
	require.NoError(t, err)
	assert.Equal(t, rows, string(after))
}

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/textfile"
)

func savedAs(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "saved.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func inUTF16(t *testing.T, text string) string {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return wide
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"대출\n+1 202 555 0100\n", "\ufeff대출 \r\n\r\n+1 202 555 0100", inUTF16(t, "대출\t\r\n\t\r\n+1 202 555 0100\t\r\n"),
		"sep=;\n# Monday, checked;\n대출;;\n;;\n+1 202 555 0100;;\n", "\"대출\"\r\"\"\r\"+1 202 555 0100\",\r",
	} {
		var words []string
		require.NoError(t, wordList(&words, textfile.CheckPhoneNumber)(savedAs(t, content)))
		assert.Equal(t, []string{"대출", "+1 202 555 0100"}, words, "%q", content)
	}
	for content, want := range map[string]string{
		"100\n2025550100;fraud": "line 2: it has several columns",
		`"2025550100","fraud"`:  "line 1: it has several columns",
		"100\n2.02555E+09":      "line 2: a spreadsheet has rounded",
		"100\n\xb4\xeb\xc3\xe2": "line 2: not UTF-8 text: save the file as UTF-8",
	} {
		status, _, stderr := command(t, "", "eval", "--model", "cdr", "--data", "-", "--fraud", savedAs(t, content))
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, want)
	}
}

func TestNotesReachTheCardAsText(t *testing.T) {
	bundle := filepath.Join(t.TempDir(), "bundle")
	train := func(notes string) (int, string, string) {
		return command(t, labelledCSV(100, dataset.Normal, dataset.Fraud), "train", "--lang", "es", "--data", "-", "--epochs", "1", "--out", bundle, "--notes", savedAs(t, notes))
	}
	for _, notes := range []string{"\ufeff## Café\r\n\r\nOurs.\r\n", inUTF16(t, "## Café\r\rOurs.")} {
		status, _, stderr := train(notes)
		require.Zero(t, status, stderr)
		card, err := os.ReadFile(filepath.Join(bundle, "MODEL_CARD.md"))
		require.NoError(t, err)
		assert.Contains(t, string(card), "\n## Café\n\nOurs.\n")
	}
	_, _, stderr := train("\n## Caf\xe9")
	assert.Contains(t, stderr, "saved.txt: line 2: not UTF-8 text")
}

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/internal/onnx"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/session"
)

const scam = "Your account is locked. Verify your card today at http://secure-login.example.net/verify"

func command(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return status, out.String(), errs.String()
}

func succeed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	status, stdout, stderr := command(t, stdin, args...)
	require.Zero(t, status, stderr)
	assert.Empty(t, stderr)
	return stdout
}

func labelledCSV(n int, labels ...string) string {
	table := "text,label\n"
	for _, row := range fixture.Rows(1, n, labels...) {
		table += row.Text + "," + row.Label + "\n"
	}
	return table
}

func TestOneMessage(t *testing.T) {
	assert.Regexp(t, `^fraud: (review|block) \(score [01]\.\d{3}, model en-sms@\w+\)\n$`, succeed(t, "", "sms", scam))
	assert.Equal(t, "unknown: allow (blank)\n", succeed(t, "", "sms", ""))
	assert.Contains(t, succeed(t, "", "sms", "--json", "--lang", "en-GB", "--model", "en-sms", scam), `{"label":"fraud",`)
	assert.Regexp(t, `\nen-sms +\w+ +en +sms `, succeed(t, "", "models"))
}

func TestAFailedRowGetsAnErrorAndTheRunGoesOn(t *testing.T) {
	input := scam + "\ncaf\xe9\n" + strings.Repeat("a", detector.MaxMessageBytes+1) + "\nsee you soon\n"
	status, stdout, stderr := command(t, input, "sms", "--input", "-", "--json")
	assert.Equal(t, 1, status)
	assert.Equal(t, "dialsieve: 2 of the rows failed\n", stderr)
	var got []string
	for line := range strings.Lines(stdout) {
		var row struct {
			Line         int
			Label, Error string
		}
		require.NoError(t, json.Unmarshal([]byte(line), &row))
		got = append(got, fmt.Sprintf("%d %s%.14s", row.Line, row.Label, row.Error))
	}
	assert.Equal(t, []string{"1 fraud", "2 not UTF-8 text", "3 input too long", "4 normal"}, got)
}

func TestEachVerdictIsPrintedBeforeTheNextLineArrives(t *testing.T) {
	stdin, typed := io.Pipe()
	printed, stdout := io.Pipe()
	done := make(chan int)
	go func() { done <- run(t.Context(), []string{"sms"}, stdin, stdout, io.Discard) }()
	lines := bufio.NewScanner(printed)
	for range 2 {
		_, err := io.WriteString(typed, scam+"\n")
		require.NoError(t, err)
		require.True(t, lines.Scan())
		assert.Contains(t, lines.Text(), "fraud")
	}
	require.NoError(t, typed.Close())
	assert.Zero(t, <-done)
}

func TestEscapesInAMessageDoNotReachTheTerminal(t *testing.T) {
	stdout := succeed(t, "hello \x1b[2J\u009b\u202e there\n", "sms")
	assert.Contains(t, stdout, "hello �[2J�� there")
}

func TestTrainThenUseAndEvaluate(t *testing.T) {
	dir, data := filepath.Join(t.TempDir(), "bundle"), strings.NewReplacer(",normal", ",ham", ",fraud", ",spam").Replace(labelledCSV(300, dataset.Normal, dataset.Fraud))
	assert.Contains(t, succeed(t, data, "train", "--lang", "es", "--data", "-", "--out", dir, "--epochs", "8"), "Saved es-sms@")
	assert.NoFileExists(t, filepath.Join(dir, checkpointFile))
	card, err := os.ReadFile(filepath.Join(dir, models.CardFile))
	require.NoError(t, err)
	assert.Contains(t, string(card), "dialsieve train --lang es --data - --out bundle --epochs 8\n")

	assert.Contains(t, succeed(t, "", "sms", "--model", dir, "urgente: verifique hoy su cuenta"), "fraud: review")
	assert.Contains(t, succeed(t, "", "models", dir), "never")
	for _, how := range [][]string{{"--model", dir}, {"--arch", "cnn-bigru", "--folds", "2", "--epochs", "8", "--lang", "es"}} {
		var report struct{ Rows, Accuracy float64 }
		require.NoError(t, json.Unmarshal([]byte(succeed(t, data, append([]string{"eval", "--data", "-", "--json"}, how...)...)), &report))
		assert.EqualValues(t, 300, report.Rows)
		assert.Greater(t, report.Accuracy, 0.95)
	}
}

func TestACommandThatCannotRunSaysWhy(t *testing.T) {
	damaged, out := t.TempDir(), filepath.Join(t.TempDir(), "out")
	require.NoError(t, os.WriteFile(filepath.Join(damaged, models.ManifestFile), []byte("{"), 0o600))
	for want, args := range map[string][]string{
		"unknown engine":           {"sms", "text", "--engine", "tpu"},
		"needs --engine cuda":      {"sms", "text", "--devices", "1"},
		"in quotes":                {"sms", "two", "words"},
		"not both":                 {"sms", "text", "--input", "-"},
		"absent.csv":               {"sms", "--input", "absent.csv"},
		"no model for sv-sms":      {"sms", "hej", "--lang", "sv"},
		"judges only sms in en":    {"sms", "hej", "--lang", "sv", "--model", "en-sms"},
		"neither a folder":         {"sms", "text", "--model", "absent"},
		"damaged bundle":           {"sms", "text", "--model", damaged},
		"no row is labelled fraud": {"train", "--data", "-", "--out", out},
		"unknown architecture":     {"train", "--data", "-", "--out", out, "--arch", "other"},
		"[model folds]":            {"eval", "--data", "-"},
	} {
		status, stdout, stderr := command(t, labelledCSV(40, dataset.Normal), args...)
		assert.Equal(t, 2, status, want)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, want)
	}
	assert.NoDirExists(t, out)
}

func TestExportWritesTheGraphAndItsVocabulary(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "en")
	assert.Equal(t, fmt.Sprintf("Saved %s.onnx and %[1]s.vocabulary.txt\n", stem), succeed(t, "", "export", "en-sms", "--out", stem+".onnx"))
	assert.FileExists(t, stem+".onnx")
}

func TestTheONNXEngine(t *testing.T) {
	pool, err := session.New(session.Options{})
	if err != nil {
		status, stdout, stderr := command(t, "", "sms", "--engine", "onnx", scam)
		assert.Equal(t, 2, status)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, "install")
		t.Skip(err)
	}
	require.NoError(t, pool.Close())
	assert.Equal(t, succeed(t, "", "sms", scam), succeed(t, "", "sms", "--engine", "onnx", scam))
	own := fixture.Foreign{Type: onnx.Int64, Columns: 2}.Bundle(t, nil)
	assert.Equal(t, "fraud: review (score 0.881, model foreign@1)\n", succeed(t, "", "sms", "--model", own, "urgente"))
}

func TestCallsWholeAndFollowed(t *testing.T) {
	c := fixture.Calls["zh"]
	assert.Regexp(t, `^fraud: review \(score [01]\.\d{3}, model zh-call@\w+\)\n$`, succeed(t, "", "call", c.Scam))
	lines := "喂\n" + c.Scam + "\n" + c.Scam + "\n"
	assert.Regexp(t, `^ +1 +unknown .*\n +2 +fraud .*\n +2 +ALERT.*\n +3 +fraud .*\n$`, succeed(t, lines, "call", "--follow"))
	assert.Regexp(t, `^.*"alert":false}\n.*"peak":{"label":"fraud".*"alert":true}\n.*"alert":false}\n$`, succeed(t, lines, "call", "--follow", "--json"))

	table := "text,label\n" + c.Scam + ",fraud\n" + c.Honest + ",normal\n"
	assert.Regexp(t, `alert within 400 characters +100.00%`, succeed(t, table, "eval", "--data", "-", "--model", "zh-call", "--live"))
}

func TestOtherLabelsAValidationFileAndStopWords(t *testing.T) {
	dir := t.TempDir()
	data := strings.NewReplacer(",normal", ",Family", ",fraud", ",Customs").Replace(labelledCSV(200, dataset.Normal, dataset.Fraud))
	validation, stop, bundle := filepath.Join(dir, "dev.csv"), filepath.Join(dir, "stop.txt"), filepath.Join(dir, "bundle")
	require.NoError(t, os.WriteFile(validation, []byte(data), 0o600))
	require.NoError(t, os.WriteFile(stop, []byte("\ufeffHola\r\n\r\ncasa \r\n"), 0o600))
	status, _, stderr := command(t, data, "train", "--lang", "es", "--data", "-", "--validation", validation, "--stop-words", stop, "--out", bundle, "--epochs", "8")
	require.Zero(t, status, stderr)
	assert.Contains(t, stderr, "for eval and export only")

	model, err := models.Open(os.DirFS(bundle))
	require.NoError(t, err)
	assert.NotRegexp(t, "hola|casa", model.Vocabulary().String())
	_, err = model.Classify(t.Context(), "hola casa")
	assert.ErrorIs(t, err, registry.ErrTooLittle)
	assert.Regexp(t, `accuracy +(9\d|100)\.`, succeed(t, "", "eval", "--data", validation, "--model", bundle))
	_, _, stderr = command(t, "", "sms", "--model", bundle, "hola")
	assert.Contains(t, stderr, "tells fraud from normal")
}

func TestExplainMarksWordsAndLeavesEscapesAsText(t *testing.T) {
	out := succeed(t, "", "sms", "--explain", scam+" \x1b[2J")
	assert.Regexp(t, `\n +.*\[http://secure-login\S+ \+\d+\.\d\]`, out)
	assert.NotContains(t, out, "\x1b")
	assert.Contains(t, succeed(t, "", "sms", "--explain", "--json", scam), `"words":[{"start":`)
}

func TestModelsOutsideAllJudgeOnlyOnRequest(t *testing.T) {
	const text = "택배 주소지 오류로 반송 예정입니다 지금 확인하세요"
	assert.Contains(t, succeed(t, "", "sms", text), "unsupported_language")
	assert.Contains(t, succeed(t, "", "sms", "--model", "ko-sms", text), "ko-sms@")
	assert.Regexp(t, `\nzh-sms .* never +experimental\n`, succeed(t, "", "models"))
}

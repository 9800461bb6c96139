package docs_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/models"
	_ "github.com/dialsieve/dialsieve/models/all"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/session"
)

const text = "Your account is locked. Verify your card today at http://secure-login.example.net/verify"

var ctx = context.Background()

func TestAService(t *testing.T) {
	var done []string
	doing := func(what string) func() error { return func() error { done = append(done, what); return nil } }
	drop, deliver := doing("drop"), doing("deliver")
	queueForReview := func(detector.Result) { done = append(done, "review") }
	require.NoError(t, func() error {
		d := detector.New(detector.WithMaxAction(detector.Review))
		if err := d.Warm(ctx); err != nil {
			return err
		}
		result, err := d.DetectSMS(ctx, detector.SMS{Text: text})
		switch {
		case err != nil:
			log.Print(err) // Deliver it: an error says nothing about the message.
		case result.Action == detector.Block:
			return drop()
		case result.Action == detector.Review:
			queueForReview(result)
		}
		return deliver()
	}())
	assert.Equal(t, []string{"review", "deliver"}, done)
}

func TestLists(t *testing.T) {
	d := detector.New(detector.WithLists(detector.Lists{
		AllowSenders: []string{"MyBank"},
		BlockCallers: []string{"+12025550100"},
		BlockDomains: []string{"evil.example"},
	}))
	result, err := d.DetectSMS(ctx, detector.SMS{Text: text, Sender: "MyBank", SenderVerified: true})
	require.NoError(t, err)
	assert.Equal(t, detector.Allow, result.Action)
}

func TestAHook(t *testing.T) {
	var blocked atomic.Int64
	d := detector.New(detector.WithHook(func(e detector.Event) {
		if e.Action == detector.Block {
			blocked.Add(1)
		}
	}))
	d.DetectAll(ctx, []detector.Input{detector.SMS{Text: text}, detector.SMS{Text: "see you soon"}})
	assert.EqualValues(t, 1, blocked.Load())
}

func TestCalls(t *testing.T) {
	transcript := fixture.Calls["ko"].Scam
	result, err := detector.DetectCall(ctx, detector.Call{Transcript: transcript})
	require.NoError(t, err)
	assert.Equal(t, detector.Fraud, result.Label)

	warnings := 0
	recognised, warn := slices.Values([]string{transcript, transcript}), func(detector.Result) { warnings++ }
	require.NoError(t, func() error {
		call, err := detector.StartCall(ctx, detector.Call{Language: "ko"})
		if err != nil {
			return err
		}
		defer call.Close()
		for text := range recognised {
			update, err := call.Final(ctx, text+" ")
			if err != nil {
				return err
			}
			if update.Alert {
				warn(update.Peak)
			}
		}
		return nil
	}())
	assert.Equal(t, 1, warnings)
}

//nolint:staticcheck,ineffassign // The manual leaves out the checks of errors.
func TestCallRecords(t *testing.T) {
	from, to, start, talk := "2025550100", "2025550101", time.Now(), time.Minute
	calls, err := tracker.New(tracker.Options{Region: "US"})
	// As each record arrives, late or not:
	err = calls.Add(features.Record{Caller: from, Callee: to, Start: start, Talk: talk})
	// While the phone rings:
	profile := calls.Profile(from, time.Now())
	result, err := detector.DetectCall(ctx, detector.Call{Profile: &profile})
	require.NoError(t, err)
	assert.Equal(t, []detector.Reason{detector.ReasonTooFewCalls}, result.Reasons)
}

func TestLoadingAndRollingBack(t *testing.T) {
	stored, spanish := os.DirFS("../testdata/format1/bundles/es-sms"), detector.SMS{Text: "urgente: verifique su tarjeta bloqueada", Language: "es"}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir+"/bundles/es-sms", stored))
	t.Chdir(dir)
	require.NoError(t, registry.Default.Add(detectortest.Fake{Key: registry.Key{Language: "es", Modality: registry.SMS}}))
	verdict := func(err error) string {
		require.NoError(t, err)
		result, err := detector.DetectSMS(ctx, spanish)
		return fmt.Sprint(result.Label, " ", result.Model, " ", err)
	}

	err := models.Load(ctx, registry.Default, os.DirFS("bundles"))
	assert.Regexp(t, "^fraud es-sms@", verdict(err))
	err = registry.Default.Rollback(registry.Key{Language: "es", Modality: registry.SMS})
	assert.Equal(t, "normal fake@1 <nil>", verdict(err))
}

func TestAFake(t *testing.T) {
	d := detector.New(detector.WithModels(detectortest.Fake{Scores: map[string]float64{"prize": 0.95}}))
	result, err := d.DetectSMS(ctx, detector.SMS{Text: "You have won a prize"})
	require.NoError(t, err)
	assert.Equal(t, detector.Block, result.Action)
}

func TestGoldens(t *testing.T) {
	cases := blocks(read(t, "testing.md")["testing.md"], "json")[0]
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("testdata/en-sms", 0o700))
	require.NoError(t, os.WriteFile("testdata/en-sms/cases.json", []byte(cases), 0o600))
	for _, update := range []string{"1", ""} {
		t.Setenv("DIALSIEVE_UPDATE_GOLDENS", update)
		detectortest.Golden(t, "testdata/en-sms")
	}
}

func TestThePool(t *testing.T) {
	if os.Getenv(session.LibraryVariable) == "" {
		t.Skip("this needs the path of ONNX Runtime in " + session.LibraryVariable)
	}
	require.NoError(t, func() error {
		pool, err := session.New(session.Options{}) // or {Provider: session.CUDA, Devices: []int{0, 1}}
		if err != nil {
			return err
		}
		defer pool.Close()
		d := detector.New(detector.WithEngine(pool))
		err = d.Warm(ctx)
		assert.Positive(t, pool.Stats().Models)
		return err
	}())
}

// Package registrytest checks that a plugin keeps its contract: a [Model], a [Tokenizer] or a CDR [Format].
// Run it with -race, since each check calls the plugin from several goroutines.
package registrytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/registry"
)

// awkwardTexts are what a Detector lets through.
var awkwardTexts = []string{
	"?", "a", "0", "😀", "a\x00b\r\nc\td", "<unk> <pad> [CLS]", "\u202eabc\u200b", "é\u0301\u0301\u0301", "İ ﷺ ㄱㅏ 中 ক্ষ", "http://", "\ufffd",
	strings.Repeat("a", detector.MaxMessageBytes), strings.Repeat("한 a ", detector.MaxMessageBytes/6),
}

var awkwardProfiles = []features.Profile{
	{}, {Caller: "anonymous", Calls: 1, Peers: 1}, {Calls: 50, Peers: 1, TwoWay: true},
	{Caller: "+12025550100", Calls: 1e9, Peers: 1e9, Outgoing: 1e9, Callees: 1e9, MeanSeconds: 1e9, Days: 1e-3},
}

// report fails the test for an error or a panic.
func report(t testing.TB, subject string, check func() error) {
	t.Helper()
	if err := guarded(check); err != nil {
		t.Errorf("%s: %v", subject, err)
	}
}

func guarded(check func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("it panics: %v", failure)
		}
	}()
	return check()
}

// together runs a check on several goroutines, and returns one failure.
func together(check func() error) error {
	failures := make([]error, 4)
	var all sync.WaitGroup
	for i := range failures {
		all.Go(func() { failures[i] = guarded(check) })
	}
	all.Wait()
	return cmp.Or(failures...)
}

// Model checks the model that [registry.Default] has for a key. The samples are inputs that it can judge.
func Model(t testing.TB, key registry.Key, samples ...registry.Input) {
	t.Helper()
	report(t, key.String(), func() error {
		model, err := registry.Default.Model(key)
		if err != nil {
			return err
		}
		if len(samples) == 0 {
			return errors.New("give at least one sample")
		}
		return checkModel(t.Context(), model, samples)
	})
}

func checkModel(ctx context.Context, model registry.Model, samples []registry.Input) error {
	info, want := model.Info(), make([]registry.Probabilities, len(samples))
	if info.Name == "" || info.Version == "" {
		return errors.New("it needs a name and a version")
	}
	for i, in := range samples {
		var err error
		if want[i], err = score(ctx, model, in); err != nil {
			return fmt.Errorf("sample %d: %w", i+1, err)
		}
	}
	for _, in := range awkwardInputs(samples[0]) {
		if err := guarded(func() error { _, err := score(ctx, model, in); return err }); err != nil && !errors.Is(err, registry.ErrTooLittle) {
			return fmt.Errorf("on %.40q and the profile %v: %w", in.Text, in.Profile, err)
		}
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := model.Score(cancelled, samples[0]); !errors.Is(err, context.Canceled) {
		return errors.New("with a cancelled context it must return the context's error")
	}
	return together(func() error {
		for i, in := range slices.Backward(samples) {
			if got, err := score(ctx, model, in); err != nil || !near(got, want[i]) || model.Info() != info {
				return errors.Join(fmt.Errorf("sample %d, or Info, gives another answer the next time", i+1), err)
			}
			if streamer, ok := model.(registry.Streamer); ok && info.Modality == registry.Call {
				if err := checkStream(ctx, streamer.Start(), in.Text, want[i]); err != nil {
					return fmt.Errorf("sample %d: %w", i+1, err)
				}
			}
		}
		return nil
	})
}

func awkwardInputs(sample registry.Input) (inputs []registry.Input) {
	if sample.Profile != nil {
		for _, p := range awkwardProfiles {
			p.Extra = sample.Profile.Extra
			inputs = append(inputs, registry.Input{Profile: &p})
		}
		return inputs
	}
	for _, text := range awkwardTexts {
		inputs = append(inputs, registry.Input{Text: text})
	}
	return inputs
}

func score(ctx context.Context, model registry.Model, in registry.Input) (registry.Probabilities, error) {
	p, err := model.Score(ctx, in)
	if err == nil && !(min(p.Normal, p.Promo, p.Fraud) >= 0 && math.Abs(p.Normal+p.Promo+p.Fraud-1) < 1e-5) {
		err = fmt.Errorf("%+v are no probabilities that sum to 1", p)
	}
	return p, err
}

func near(a, b registry.Probabilities) bool {
	return math.Abs(a.Fraud-b.Fraud) < 1e-4 && math.Abs(a.Promo-b.Promo) < 1e-4
}

func checkStream(ctx context.Context, empty registry.Stream, text string, want registry.Probabilities) error {
	stream, err := empty.Append(ctx, []string{text})
	if err != nil {
		return err
	}
	if _, err := stream.Append(ctx, []string{" " + text, " more"}); err != nil {
		return err
	}
	if _, err := empty.Score(ctx); !errors.Is(err, registry.ErrTooLittle) {
		return errors.New("a stream that has read nothing must give ErrTooLittle, and Append must leave it so")
	}
	if got, err := stream.Score(ctx); err != nil || !near(got, want) {
		return errors.Join(errors.New("a stream must score as Score does, whatever is appended to it later"), err)
	}
	return nil
}

package registrytest_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/cdrfile"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/registry/registrytest"
	"github.com/dialsieve/dialsieve/tokenize"
	_ "github.com/dialsieve/dialsieve/tokenize/chinese"
	_ "github.com/dialsieve/dialsieve/tokenize/hanzi"
	_ "github.com/dialsieve/dialsieve/tokenize/korean"
	_ "github.com/dialsieve/dialsieve/tokenize/wordpiece"
)

// altered changes a fake's answers.
type altered struct {
	detectortest.Fake
	change func(text string, p *registry.Probabilities, err *error)
}

func (a altered) Score(ctx context.Context, in registry.Input) (registry.Probabilities, error) {
	p, err := a.Fake.Score(ctx, in)
	a.change(in.Text, &p, &err)
	return p, err
}

func TestEachFaultOfAModelIsFound(t *testing.T) {
	var calls atomic.Int32
	for want, change := range map[string]func(string, *registry.Probabilities, *error){
		"^$":                func(string, *registry.Probabilities, *error) {},
		"sum to 1":          func(_ string, p *registry.Probabilities, _ *error) { p.Fraud = 0.5 },
		"panics":            func(text string, _ *registry.Probabilities, _ *error) { _ = text[3] },
		"cancelled context": func(_ string, _ *registry.Probabilities, err *error) { *err = nil },
		"another answer": func(_ string, p *registry.Probabilities, _ *error) {
			p.Fraud = 1 / float64(calls.Add(1))
			p.Normal = 1 - p.Fraud
		},
	} {
		model := altered{change: change}
		require.NoError(t, registry.Default.Add(model))
		assert.Regexp(t, want, fixture.Failures(t, func(t testing.TB) { registrytest.Model(t, model.Info().Key, registry.Input{Text: "hello"}) }))
	}
}

type splitter func(dst *tokenize.Tokens, text string)

func (s splitter) Tokenize(dst *tokenize.Tokens, text string) { s(dst, text) }

func TestEachFaultOfATokenizerIsFound(t *testing.T) {
	for want, split := range map[string]splitter{
		"no tokens":         func(*tokenize.Tokens, string) {},
		"holds a line":      func(dst *tokenize.Tokens, text string) { dst.Append(text) },
		"those that are th": func(dst *tokenize.Tokens, _ string) { dst.Reset(); dst.Append("a") },
		"panics":            func(dst *tokenize.Tokens, text string) { dst.Append(text[:2]) },
	} {
		tokenize.Register("faulty", func() (tokenize.Tokenizer, error) { return split, nil })
		assert.Contains(t, fixture.Failures(t, func(t testing.TB) { registrytest.Tokenizer(t, "faulty", "hello") }), want)
	}
}

func TestOurTokenizersPass(t *testing.T) {
	names := []string{"words", "english", "characters", "syllables", "hanzi", "wordpiece"}
	if !testing.Short() {
		names = append(names, "korean", "chinese")
	}
	for _, name := range names {
		registrytest.Tokenizer(t, name, "Hello 안녕하세요 你好")
	}
}

func TestEachFaultOfAFormatIsFound(t *testing.T) {
	record := features.Record{Caller: "1", Callee: "2", Start: time.Unix(1772460300, 0)}
	parse := func(row *cdrfile.Row, r *features.Record) error {
		row.Call(r, 1, 2, 3)
		return row.Err()
	}
	for want, fault := range map[string]struct {
		prefix string
		parse  func(*cdrfile.Row, *features.Record) error
	}{
		"^$":          {"X", parse},
		"not its own": {"", func(_ *cdrfile.Row, r *features.Record) error { *r = record; return nil }},
		"should read": {"X", func(row *cdrfile.Row, r *features.Record) error { row.Call(r, 2, 1, 3); return nil }},
		"panics":      {"X", func(row *cdrfile.Row, r *features.Record) error { _ = row.Cells()[3]; return parse(row, r) }},
	} {
		cdrfile.Register("faulty", func(first *cdrfile.Row, _ cdrfile.Options) *cdrfile.Layout {
			if !strings.HasPrefix(first.Line, fault.prefix) {
				return nil
			}
			return &cdrfile.Layout{Parse: fault.parse}
		})
		assert.Regexp(t, want, fixture.Failures(t, func(t testing.TB) { registrytest.Format(t, "faulty", "X,1,2,1772460300\n", record) }))
	}
}

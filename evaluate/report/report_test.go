package report

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

var key = registry.Key{Language: "en", Modality: registry.SMS}

// keyword is a model that takes one word for fraud.
type keyword string

func (keyword) Info() registry.Info {
	return registry.Info{Name: "keyword", Version: "1", Key: key, Thresholds: registry.Thresholds{Review: 0.42, Block: 0.97}}
}

func (k keyword) Score(_ context.Context, in registry.Input) (registry.Probabilities, error) {
	if strings.Contains(in.Text, string(k)) {
		return registry.Probabilities{Fraud: 0.9, Normal: 0.1}, nil
	}
	return registry.Probabilities{Fraud: 0.1, Normal: 0.9}, nil
}

func (k keyword) judge(t *testing.T) Judge {
	var only registry.Registry
	require.NoError(t, only.Add(k))
	return Judge{detector.New(detector.WithRegistry(&only)), models.Manifest{Info: k.Info()}}
}

func run(t *testing.T, rows ...dataset.Row) ([]evaluate.Outcome, Options) {
	j := keyword("prize").judge(t)
	outcomes, err := evaluate.Run(t.Context(), j.Detector, key, rows)
	require.NoError(t, err)
	return outcomes, Options{Key: key, Judges: []Judge{j}}
}

type document struct {
	*html.Node
	source string
}

func write(t *testing.T, outcomes []evaluate.Outcome, o Options) document {
	var out strings.Builder
	require.NoError(t, Write(t.Context(), &out, evaluate.Summarize(outcomes), outcomes, o))
	assert.NotRegexp(t, `NaN|Inf\b|ZgotmplZ|%!`, out.String())
	root, err := html.Parse(strings.NewReader(out.String()))
	require.NoError(t, err)
	return document{root, out.String()}
}

func textOf(n *html.Node) (text string) {
	for child := range n.Descendants() {
		if child.Type == html.TextNode {
			text += child.Data
		}
	}
	return text
}

func (d document) texts(element string) (texts []string) {
	for n := range d.Descendants() {
		if n.Type == html.ElementNode && n.Data == element {
			texts = append(texts, textOf(n))
		}
	}
	return texts
}

// shape lists the elements, with their attributes' names.
func (d document) shape() (shape []string) {
	for n := range d.Descendants() {
		if n.Type == html.ElementNode || n.Type == html.CommentNode {
			shape = append(shape, n.Data)
			for _, a := range n.Attr {
				shape = append(shape, "@"+a.Key)
			}
		}
	}
	return shape
}

func TestUsersStringsStayText(t *testing.T) {
	const markup = `"'></title></style></svg><script>alert(1)</script><a/href=http://bad.example>x</a><img/src=x/onerror=y><!--&lt;`
	const hostile = markup + "\x1b[2J\u202e\u2066\x00\u009b"
	pages := func(s string) []document {
		outcomes, o := run(t,
			dataset.Row{Label: "normal", Source: s, Text: "prize" + s + " http://bad.example/x"},
			dataset.Row{Label: "fraud", Source: s, Text: "hello " + s},
			dataset.Row{Label: "fraud", Source: s, Text: s + "\xff"})
		outcomes = append(outcomes, evaluate.Outcome{
			Row:    dataset.Row{Label: "fraud", Source: s, Profile: &features.Profile{Caller: s, Extra: map[string]float64{s: 1}}},
			Result: detector.Result{Reasons: []detector.Reason{detector.Reason(s)}}, Err: errors.New(s),
		})
		outcomes[0].Result.Language = s
		o.Data, o.Judges[0].Manifest.Name, o.Judges[0].Manifest.Version = s, s, s
		topics := []evaluate.Outcome{{Row: dataset.Row{Label: s, Source: s}, Result: detector.Result{Label: detector.Label(s)}}}
		return []document{write(t, outcomes, o), write(t, topics, o)}
	}
	harmless := pages("plain")
	for i, d := range pages(hostile) {
		assert.Equal(t, harmless[i].shape(), d.shape())
		for _, banned := range []string{"a", "script", "img", "link", "@href", "@src", "@style"} {
			assert.NotContains(t, d.shape(), banned)
		}
		assert.True(t, utf8.ValidString(d.source))
		assert.False(t, strings.ContainsFunc(textOf(d.Node)+d.source, func(r rune) bool {
			return !unicode.IsSpace(r) && unicode.In(r, unicode.Cc, unicode.Bidi_Control)
		}))
		assert.Contains(t, d.texts("h1")[0], markup)
		assert.Contains(t, d.texts("th"), markup+"\ufffd[2J\ufffd\ufffd\ufffd\ufffd")
		hash := sha256.Sum256([]byte(d.texts("style")[0]))
		assert.Contains(t, html.UnescapeString(d.source), "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"';")
	}
}

func TestEveryKindOfErrorIsShown(t *testing.T) {
	outcomes, o := run(t,
		dataset.Row{Label: "normal", Text: "your school prize is here"},
		dataset.Row{Label: "fraud", Text: strings.Repeat("한", detector.MaxExplainedBytes/2)},
		dataset.Row{Label: "fraud", Text: " "},
		dataset.Row{Label: "fraud", Text: strings.Repeat("a", detector.MaxMessageBytes+1)})
	d := write(t, outcomes, o)
	assert.Subset(t, d.texts("h3"), []string{"False alarms: 1 of 1", "Misses: 1 of 1", "Not judged: 2 of 2"})
	assert.Equal(t, []string{"your school prize is here", strings.Repeat("한", 666) + "…", " ", strings.Repeat("a", 2000) + "…"}, d.texts("blockquote"))
	assert.Regexp(t, `<mark class="for s3" title="[^"]+">prize</mark>`, d.source)
	for i, want := range []string{"score 0.9000", "start of 49,152 bytes", "judged unknown · blank", "input too long"} {
		assert.Contains(t, d.texts("article")[i], want)
	}
}

func TestEachFoldExplainsItsOwnErrors(t *testing.T) {
	outcomes, o := run(t, dataset.Row{Label: "normal", Text: "your school prize is here"}, dataset.Row{Label: "fraud", Text: "a prize"})
	outcomes[0].Fold, o.Judges = 1, append(o.Judges, keyword("school").judge(t))
	d := write(t, outcomes, o)
	assert.Contains(t, d.texts("mark"), "school")
	assert.NotContains(t, d.texts("mark"), "prize")
	assert.NotContains(t, d.texts("span"), "Review")
}

func TestThresholdsAndTraining(t *testing.T) {
	outcomes, o := run(t, dataset.Row{Label: "normal", Text: "hello"}, dataset.Row{Label: "normal", Text: "bye"}, dataset.Row{Label: "fraud", Text: "a prize"})
	o.FraudShare = 0.2
	o.Judges[0].Manifest.Training = models.Training{Losses: []float64{0.7, 0.3, 0}, ValidationLosses: []float64{0.5, 0.2, 0.4}, KeptEpoch: 2}
	d := write(t, outcomes, o)
	// Half a false alarm in two rows flags a quarter of the 80% that is normal.
	assert.Contains(t, d.texts("tr"), "0.42 Review"+"100.00%"+"0.00%"+"0\n"+"≈ 50.00%"+"24.36%"+"≈ 400,000")
	assert.Contains(t, d.texts("th"), "0.97 Block")
	assert.Contains(t, d.source, "Epoch 2 of 3 was kept.")

	for _, o.FraudShare = range []float64{-1, 1, math.NaN()} {
		assert.ErrorContains(t, Write(t.Context(), io.Discard, evaluate.Report{}, nil, o), "share of fraud")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, Write(ctx, io.Discard, evaluate.Report{}, nil, Options{}), context.Canceled)
}

func TestOneLabelGivesOnlyItsOwnFigures(t *testing.T) {
	for label, want := range map[string][]string{
		"fraud": {"accuracy", "recall", "fraud blocked"}, "normal": {"accuracy", "false alarms", "normal blocked"}, "promo": {"accuracy"},
	} {
		outcomes, o := run(t, dataset.Row{Label: label, Text: "a prize"})
		d := write(t, outcomes, o)
		assert.Equal(t, want, d.texts("dt"))
		assert.Empty(t, d.texts("svg"))
	}
	assert.Equal(t, []string{"Confusion matrix"}, write(t, nil, Options{}).texts("h2"))
}

func TestOtherLabelsGiveAccuracyAndConfusion(t *testing.T) {
	var outcomes []evaluate.Outcome
	for i := range 200 {
		outcomes = append(outcomes, evaluate.Outcome{Row: dataset.Row{Label: fmt.Sprint("topic", i%100)}, Result: detector.Result{Label: "topic7"}})
	}
	d := write(t, outcomes, Options{})
	assert.Equal(t, []string{"Confusion matrix"}, d.texts("h2"))
	assert.Equal(t, []string{"1.00%"}, d.texts("dd"))
	assert.Len(t, d.texts("tr"), 2+mostLabels)
	assert.Contains(t, d.source, "The 70 labels")
}

func TestAMillionRowsMakeASmallPage(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a gigabyte")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	outcomes := make([]evaluate.Outcome, 1_000_000)
	for i := range outcomes {
		o := &outcomes[i]
		o.Row, o.Result = dataset.Row{Label: "normal", Text: fmt.Sprint(i), Source: fmt.Sprint(i % 1000)}, detector.Result{Label: detector.Normal, Score: rng.Float64()}
		if rng.Float64() < 0.2+0.6*o.Result.Score {
			o.Row.Label = "fraud"
		}
	}
	d := write(t, outcomes, Options{})
	assert.Len(t, d.texts("svg"), 3)
	assert.Contains(t, d.source, "the 50 largest of 1,000 sources")
	assert.Less(t, len(d.source), 100_000)
}

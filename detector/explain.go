package detector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/mat"

	"github.com/dialsieve/dialsieve/internal/parallel"
)

// MaxExplainedBytes limits the text of an explanation, which is judged several hundred times.
const MaxExplainedBytes = 32 << 10

// Word is a part of a text, and what it does to the verdict.
type Word struct {
	// Start and End count bytes of the text as it was given.
	Start int `json:"start"`
	End   int `json:"end"`
	// Weight is what it adds to the log-odds of fraud. It is negative where it speaks against.
	Weight float64 `json:"weight"`
}

// Explanation is a verdict, with its text's words from the most like fraud to the least.
// It has none if no model read the text.
type Explanation struct {
	Result
	Words []Word `json:"words,omitempty"`
}

// Explain explains a verdict of the default registry.
func Explain(ctx context.Context, in Input) (Explanation, error) { return standard.Explain(ctx, in) }

// Explain is [Detector.Detect] with LIME: it judges the text with random words left out, and fits a
// line to the scores. The same input always gets the same explanation. It uses all cores.
func (d *Detector) Explain(ctx context.Context, in Input) (Explanation, error) {
	if isNil(in) {
		return Explanation{}, errNilInput
	}
	text := in.text()
	if len(text) > MaxExplainedBytes {
		return Explanation{}, fmt.Errorf("%w: %d bytes, and the limit for an explanation is %d", ErrTooLong, len(text), MaxExplainedBytes)
	}
	d = d.frozen()
	r, err := d.Detect(ctx, in)
	if err != nil || r.Language == "" {
		return Explanation{Result: r}, err
	}
	d.hooks = nil // The samples are no verdicts.
	words := wordsOf(text)
	kept, weights := samplesOf(len(words))
	odds, failures := make([]float64, len(kept)), make([]error, len(kept))
	parallel.For(len(kept), func(i int) {
		var sample Result
		sample, failures[i] = d.Detect(ctx, in.withText(without(text, words, kept[i]), r.Language))
		const sure = 1e-4 // Beyond this, differences mean nothing.
		odds[i] = math.Log((sample.Score + sure) / (1 - sample.Score + sure))
	})
	if err := cmp.Or(failures...); err != nil {
		return Explanation{}, err
	}
	if err := fitWeights(words, kept, odds, weights); err != nil {
		return Explanation{}, err
	}
	slices.SortStableFunc(words, func(a, b Word) int { return cmp.Compare(b.Weight, a.Weight) })
	return Explanation{r, words}, nil
}

// wordsOf cuts at spaces and, in Chinese and Japanese, after every two characters. A long text is cut into phrases.
func wordsOf(text string) (words []Word) {
	const mostWords = 150
	unspaced, open := 0, false
	for at, r := range text {
		isUnspaced := scriptOf.At(r) == han || scriptOf.At(r) == kana
		if isGap := unicode.IsSpace(r) || (r > 0x3000 && unicode.IsPunct(r)); isGap || !open || isUnspaced != (unspaced > 0) || unspaced == 2 {
			if open, unspaced = !isGap, 0; isGap {
				continue
			}
			words = append(words, Word{Start: at})
		}
		if words[len(words)-1].End = at + len(string(r)); isUnspaced {
			unspaced++
		}
	}
	var phrases []Word
	for run := range slices.Chunk(words, 1+len(words)/mostWords) {
		phrases = append(phrases, Word{Start: run[0].Start, End: run[len(run)-1].End})
	}
	return phrases
}

// samplesOf says which words each sample keeps, as 1 or 0. Those that keep more weigh more.
func samplesOf(words int) (kept [][]float64, weights []float64) {
	const mostDropped, reach = 0.7, 0.4
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 + 4*words {
		sample, dropped := slices.Repeat([]float64{1}, words), rng.IntN(2+int(mostDropped*float64(words)))
		for _, word := range rng.Perm(words)[:min(words, dropped)] {
			sample[word] = 0
		}
		distance := float64(dropped) / float64(max(1, words)) / reach
		kept, weights = append(kept, sample), append(weights, math.Exp(-distance*distance))
	}
	return kept, weights
}

func without(text string, words []Word, kept []float64) string {
	var out strings.Builder
	from := 0
	for i, w := range words {
		if kept[i] == 0 {
			out.WriteString(text[from:w.Start])
			from = w.End
		}
	}
	return out.String() + text[from:]
}

// fitWeights is weighted ridge regression, with a last column for the intercept.
func fitWeights(words []Word, kept [][]float64, odds, weights []float64) error {
	const ridge = 1
	n := len(words)
	x, y := mat.NewDense(len(kept)+n, n+1, nil), mat.NewVecDense(len(kept)+n, nil)
	for i, sample := range kept {
		root := math.Sqrt(weights[i])
		for word, there := range append(sample, 1) {
			x.Set(i, word, root*there)
		}
		y.SetVec(i, root*odds[i])
	}
	for word := range n {
		x.Set(len(kept)+word, word, ridge)
	}
	var line mat.VecDense
	if err := line.SolveVec(x, y); err != nil {
		return errors.Join(errors.New("the explanation could not be fitted"), err)
	}
	for i := range words {
		words[i].Weight = line.AtVec(i)
	}
	return nil
}

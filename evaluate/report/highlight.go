package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/display"
)

// Words are left plain below this weight, or this share of the heaviest's.
const leastWeight, leastShare = 0.1, 0.2

// span is a part of a text. Only a word that weighs enough has a Class and a Weight.
type span struct{ Text, Class, Weight string }

// weighty returns the words that weigh enough, from the heaviest.
func weighty(words []detector.Word) []detector.Word {
	least := leastWeight
	for _, w := range words {
		least = max(least, leastShare*math.Abs(w.Weight))
	}
	words = slices.DeleteFunc(slices.Clone(words), func(w detector.Word) bool { return !(math.Abs(w.Weight) >= least) })
	slices.SortStableFunc(words, func(a, b detector.Word) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return words
}

// marked has a shade from 1 to 3, by the word's weight beside the heaviest's.
func marked(text string, w, heaviest detector.Word) span {
	class := "for"
	if w.Weight < 0 {
		class = "against"
	}
	shade := math.Ceil(3 * math.Abs(w.Weight/heaviest.Weight))
	return span{display.Line(text), fmt.Sprint(class, " s", shade), fmt.Sprintf("%+.1f", w.Weight)}
}

// highlight cuts all of a text into spans.
func highlight(text string, words []detector.Word) (spans []span) {
	words = weighty(words)
	from := 0
	for _, w := range slices.SortedFunc(slices.Values(words), func(a, b detector.Word) int { return a.Start - b.Start }) {
		spans = append(spans, span{Text: display.Line(text[from:w.Start])}, marked(text[w.Start:w.End], w, words[0]))
		from = w.End
	}
	return append(spans, span{Text: display.Line(text[from:])})
}

// strongest lists the heaviest words, for where they cannot be pointed at or are far down a long text.
func strongest(text string, words []detector.Word) (spans []span) {
	words = weighty(words)
	for _, w := range words[:min(len(words), 5)] {
		spans = append(spans, marked(clip(text[w.Start:w.End], 48), w, words[0]))
	}
	return spans
}

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/display"
)

// highlight returns the text with its weightiest words in brackets, each with its weight. In colour, red speaks for fraud and green against.
func highlight(text string, words []detector.Word, colour bool) string {
	const mostShown, least = 6, 0.1
	words = slices.SortedFunc(slices.Values(words), func(a, b detector.Word) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	words = slices.DeleteFunc(words[:min(len(words), mostShown)], func(w detector.Word) bool { return math.Abs(w.Weight) < least })
	slices.SortFunc(words, func(a, b detector.Word) int { return a.Start - b.Start })
	var out strings.Builder
	from := 0
	for _, w := range words {
		marked := fmt.Sprintf("[%s %+.1f]", display.Line(text[w.Start:w.End]), w.Weight)
		if colour {
			marked = map[bool]string{true: "\x1b[1;31m", false: "\x1b[32m"}[w.Weight > 0] + marked + "\x1b[0m"
		}
		out.WriteString(display.Line(text[from:w.Start]) + marked)
		from = w.End
	}
	return "       " + out.String() + display.Line(text[from:])
}

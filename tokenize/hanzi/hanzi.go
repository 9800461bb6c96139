// Package hanzi registers the tokeniser "hanzi", which gives Chinese as single simplified
// characters, and needs no dictionary. Import it for that effect.
package hanzi

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/dialsieve/dialsieve/internal/runetable"
	"github.com/dialsieve/dialsieve/tokenize"
)

//go:generate go run ./gen /usr/share/unicode/Unihan_Variants.txt.bz2 simplified.txt

//go:embed simplified.txt
var simplifiedTable string

func init() {
	tokenize.Register("hanzi", func() (tokenize.Tokenizer, error) {
		return tokenize.Segmented(tokenize.Segmenter{Fold: Simplify, Split: tokenize.EachLetter, Unspaced: true}), nil
	})
}

// Simplify returns a traditional character's simplified form, and any other as it is.
func Simplify(r rune) rune { return simplified.At(r) }

var simplified = runetable.Table[rune]{Of: func(r rune) rune {
	if plain, ok := pairs()[r]; ok {
		return plain
	}
	return r
}}

var pairs = sync.OnceValue(func() map[rune]rune {
	pairs := map[rune]rune{}
	for line := range strings.Lines(simplifiedTable) {
		if letters := []rune(strings.TrimSpace(line)); letters[0] != '#' {
			for i := 0; i < len(letters); i += 2 {
				pairs[letters[i]] = letters[i+1]
			}
		}
	}
	return pairs
})

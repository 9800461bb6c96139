// Package korean registers the tokeniser "korean", which gives MeCab-ko's morphemes without the stop
// words: the particles of subject, object and possession. Import it for that effect.
//
// Each word between spaces is analysed by itself, so its morphemes never depend on its neighbours.
package korean

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	ko "github.com/ikawaha/kagome-dict-ko"
	"github.com/ikawaha/kagome/v2/tokenizer"

	"github.com/dialsieve/dialsieve/tokenize"
)

func init() { tokenize.Register("korean", load) }

func load() (_ tokenize.Tokenizer, err error) {
	defer func() {
		if failure := recover(); failure != nil { // The dictionary's loader has no other way to fail.
			err = fmt.Errorf("loading the Korean dictionary: %v", failure)
		}
	}()
	kagome, err := tokenizer.New(ko.DictShrink(), tokenizer.OmitBosEos())
	if err != nil {
		return nil, err
	}
	a := &analyser{kagome: kagome, cache: newCache()}
	return tokenize.Segmented(tokenize.Segmenter{Split: a.split}), nil
}

type analyser struct {
	kagome *tokenizer.Tokenizer
	cache  *cache
}

// split takes a word that is longer than a plan, as text without spaces is, a plan's length at a time.
func (a *analyser) split(dst *tokenize.Tokens, run string) {
	for run != "" {
		word := firstLetters(run, planLetters)
		p, known := a.cache.get(word)
		if !known {
			p = a.analyse(word)
			a.cache.put(word, p)
		}
		run = run[p.apply(dst, word, len(word) < len(run)):]
	}
}

func firstLetters(text string, n int) string {
	for at := range text {
		if n--; n < 0 {
			return text[:at]
		}
	}
	return text
}

// stopTags begin the Sejong tags of the stop words, which speakers leave out at will. Dropping
// endings or interjections as well costs accuracy.
var stopTags = []string{"JKS", "JKO", "JKG"}

func (a *analyser) analyse(word string) (p plan) {
	// Without the space, kagome reads the word as the end of a sentence. It keeps a view of its input, hence the wiping.
	spaced := append([]byte(word), ' ')
	defer clear(spaced)
	for _, morpheme := range a.kagome.Tokenize(unsafe.String(&spaced[0], len(spaced))) {
		if morpheme.Position+len(morpheme.Surface) > len(word) {
			break
		}
		tags := strings.Join(morpheme.POS(), "")
		p.add(morpheme.End, !slices.ContainsFunc(stopTags, func(stop string) bool { return strings.HasPrefix(tags, stop) }))
	}
	return p
}

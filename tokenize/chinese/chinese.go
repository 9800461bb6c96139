// Package chinese registers the tokeniser "chinese", which gives gse's words without the particles and
// interjections. Traditional script gives the same tokens as simplified. Import it for that effect.
package chinese

import (
	"strings"
	"unsafe"

	"github.com/go-ego/gse"

	"github.com/dialsieve/dialsieve/tokenize"
	"github.com/dialsieve/dialsieve/tokenize/hanzi"
)

// leastFrequency leaves out gse's rarer words, which are better read as their parts.
const leastFrequency = 100

// stopWords carry tone or grammar, and speech recognisers write them at will.
const stopWords = "的地得了着啊呀哦噢喔嗯呃哎唉诶哈嘿呢吧嘛啦哟呐哇"

func init() { tokenize.Register("chinese", load) }

func load() (tokenize.Tokenizer, error) {
	// Without its HMM, which guesses at unknown words, gse is faster and loading touches no global.
	words := &gse.Segmenter{NotLoadHMM: true, SkipLog: true, MinTokenFreq: leastFrequency}
	if err := words.LoadDictEmbed("zh_s"); err != nil {
		return nil, err
	}
	split := func(dst *tokenize.Tokens, run string) {
		// gse only reads the bytes, and a copy of them would outlive the call.
		for _, segment := range words.Segment(unsafe.Slice(unsafe.StringData(run), len(run))) {
			if word := run[segment.Start():segment.End()]; len(word) != len("的") || !strings.Contains(stopWords, word) {
				dst.Append(word)
			}
		}
	}
	return tokenize.Segmented(tokenize.Segmenter{Fold: hanzi.Simplify, Split: split, Unspaced: true}), nil
}

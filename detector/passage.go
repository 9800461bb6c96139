package detector

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/internal/english"
	"github.com/dialsieve/dialsieve/tokenize"
)

// passage is text for one language's model. Its script is nil if it has no words or links.
type passage struct {
	script *script
	text   string
}

// sentenceWeight is about five words, in Latin letters.
const sentenceWeight = 20

// In log-odds: how far English is ahead when a text starts, and what a change of language costs.
const headStart, switching = 5, 7

// word is one of a text's, and a run is several in one script.
type word struct {
	script int8
	weight int32
	// odds says how English a Latin word is.
	odds float32
	// It has the normalised text from the word before it up to the next, with the links and numbers on both sides.
	start, end int32
}

// survey is scratch space.
type survey struct {
	tokens  tokenize.Tokens
	words   []word
	hasLink bool
}

var surveyPool = sync.Pool{New: func() any { return new(survey) }}

// passagesOf returns the script of most of a text's words. If the text has sentences
// in others, it also returns those of each script, and what is left for the main one.
func passagesOf(text string) (main *script, parts []passage) {
	if english.Load().Plainly(text, headStart) {
		return &scripts[latin], nil
	}
	s := surveyPool.Get().(*survey)
	defer surveyPool.Put(s)
	s.read(text)
	if len(s.words) == 0 {
		if s.hasLink {
			return &scripts[latin], nil
		}
		return nil, nil
	}
	s.markForeignLatin()
	s.joinRuns()
	most := s.mainScript()
	isForeign := func(run word) bool { return run.script != most && run.weight >= sentenceWeight }
	if !slices.ContainsFunc(s.words, isForeign) {
		return &scripts[most], nil
	}

	var texts [len(scripts)]strings.Builder
	normalized := tokenize.Normalize(text)
	var written [len(scripts)]int32
	for _, run := range s.words {
		if !isForeign(run) {
			run.script = most
		}
		if run.start > written[run.script] {
			texts[run.script].WriteByte(' ')
		}
		texts[run.script].WriteString(normalized[max(run.start, written[run.script]):run.end])
		written[run.script] = run.end
	}
	for i := range texts {
		if texts[i].Len() > 0 {
			parts = append(parts, passage{&scripts[i], texts[i].String()})
		}
	}
	return &scripts[most], parts
}

func (s *survey) read(text string) {
	judge := english.Load()
	judge.Tokenize(&s.tokens, text)
	defer s.tokens.Reset()
	s.words, s.hasLink = s.words[:0], false
	var start, hanLetters, kanaLetters int32
	for i := range s.tokens.Len() {
		token, end := s.tokens.At(i), int32(s.tokens.End(i))
		first, _ := utf8.DecodeRune(token)
		w := word{script: scriptOf.At(first), start: start, end: end}
		if w.script < 0 {
			if s.hasLink = s.hasLink || string(token) == tokenize.Link; len(s.words) > 0 {
				// Among figures and codes, unknown words are often labels and names.
				last := &s.words[len(s.words)-1]
				last.end, last.odds = end, last.odds+max(0, min(-last.odds, 0.8))
			}
			continue
		}
		w.weight = int32(scripts[w.script].weight * utf8.RuneCount(token))
		switch w.script {
		case latin:
			w.odds = judge.Odds(token)
		case han, kana:
			for _, r := range string(token) {
				if scriptOf.At(r) == kana {
					kanaLetters++
				} else {
					hanLetters++
				}
			}
			w.script = han
		}
		s.words, start = append(s.words, w), end
	}
	// Japanese mixes Chinese characters with its own; Chinese borrows a kana at most now and then.
	for i := 0; i < len(s.words) && 8*kanaLetters > 3*hanLetters; i++ {
		if s.words[i].script == han {
			s.words[i].script = kana
		}
	}
}

// markForeignLatin finds the likeliest way to cut the Latin words into English and other runs, by Viterbi's method.
// Latin text starts out as English, so that what is short or informal stays so.
func (s *survey) markForeignLatin() {
	// lead is how far the best way that ends in English is ahead of the best that does not. Each word keeps the one before it.
	lead := float32(headStart)
	for i := range s.words {
		if w := &s.words[i]; w.script == latin {
			lead, w.odds = min(max(lead, -switching), switching)+w.odds, lead
		}
	}
	foreign := lead < 0
	for i := len(s.words) - 1; i >= 0; i-- {
		if w := &s.words[i]; w.script == latin {
			if foreign {
				w.script = foreignLatin
			}
			foreign = w.odds < -switching || (foreign && w.odds <= switching)
		}
	}
}

func (s *survey) joinRuns() {
	runs := s.words[:1]
	for _, w := range s.words[1:] {
		if last := &runs[len(runs)-1]; last.script == w.script {
			last.weight, last.end = last.weight+w.weight, w.end
		} else {
			runs = append(runs, w)
		}
	}
	s.words = runs
}

func (s *survey) weightOf(script int8) (weight int32) {
	for _, run := range s.words {
		if run.script == script {
			weight += run.weight
		}
	}
	return weight
}

func (s *survey) mainScript() int8 {
	var weights [len(scripts)]int32
	for _, run := range s.words {
		// Amid another script, Latin is often loan words, or names and codes that are in no language.
		switch {
		case run.script == foreignLatin:
			weights[run.script] += run.weight
		case run.script == latin && run.weight < sentenceWeight:
			weights[run.script] += 2 * run.weight
		default:
			weights[run.script] += 4 * run.weight
		}
	}
	// Between English and other Latin, the words count alike.
	if weights[latin] > weights[foreignLatin] && s.weightOf(foreignLatin) > s.weightOf(latin) {
		weights[latin], weights[foreignLatin] = weights[foreignLatin], weights[latin]
	}
	return int8(slices.Index(weights[:], slices.Max(weights[:])))
}

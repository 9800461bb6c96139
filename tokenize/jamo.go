package tokenize

import (
	"slices"
	"strings"
)

// The consonants that can start and end a Korean syllable, in Unicode's order.
var (
	initials = []rune("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")
	finals   = []rune("\x00ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
	// pairs joins vowels that are typed as two.
	pairs = strings.NewReplacer("ㅗㅏ", "ㅘ", "ㅗㅐ", "ㅙ", "ㅗㅣ", "ㅚ", "ㅜㅓ", "ㅝ", "ㅜㅔ", "ㅞ", "ㅜㅣ", "ㅟ", "ㅡㅣ", "ㅢ")
)

func isVowel(r rune) bool { return 'ㅏ' <= r && r <= 'ㅣ' }

// joinJamo makes syllables of letters that were typed apart: "ㄷㅐㅊㅜㄹ" is "대출". Laughter such as "ㅋㅋ" stays.
func joinJamo(text string) string {
	if !strings.Contains(text, "\xe3\x85") { // Every vowel starts so.
		return text
	}
	letters := append([]rune(pairs.Replace(text)), 0, 0, 0)
	joined := letters[:0]
	for i, end := 0, len(letters)-3; i < end; i++ {
		initial := slices.Index(initials, letters[i])
		if initial < 0 || !isVowel(letters[i+1]) {
			joined = append(joined, letters[i])
			continue
		}
		syllable := '가' + (rune(initial)*21+letters[i+1]-'ㅏ')*28
		if i++; !isVowel(letters[i+2]) {
			if final := slices.Index(finals, letters[i+1]); final > 0 {
				syllable, i = syllable+rune(final), i+1
			}
		}
		joined = append(joined, syllable)
	}
	return string(joined)
}

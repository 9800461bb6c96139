package tokenize

import "bytes"

// English is the tokeniser "english": [Words] with inflections cut off. Much of the
// reported fraud that can be had is lemmatised, and a model that saw inflections would
// take good grammar for honesty.
var English Tokenizer = words{stem: StemEnglish}

func init() { Register("english", func() (Tokenizer, error) { return English, nil }) }

// StemEnglish gives "update", "updates", "updated" and "updating" one stem, "updat".
// It rewrites a lower-case word in place, and returns the stem's length.
func StemEnglish(word []byte) int {
	n := len(word)
	if stem := irregularStem(word); stem != "" {
		return copy(word, stem)
	}
	if n <= 3 {
		return n
	}
	if word[n-1] == 's' && word[n-2] != 's' && word[n-2] != 'u' && word[n-2] != 'i' {
		n--
	}
	switch {
	case n > 5 && string(word[n-3:n]) == "ing" && bytes.ContainsAny(word[:n-3], "aeiouy"):
		n -= 3
	case n > 4 && string(word[n-2:n]) == "ed" && word[n-3] != 'e':
		n -= 2
	case n > 4 && word[n-1] == 'e':
		n--
	case n == 4 && word[3] == 'e' && !isOwnWordWithoutE(word[:4]):
		n--
	}
	switch {
	case n > 3 && word[n-1] == word[n-2] && word[n-1] < 0x80:
		n-- // shipped, ship; called, call
	case n > 2 && word[n-1] == 'i' && n < len(word):
		word[n-1] = 'y' // verified, verify
	}
	return n
}

func isOwnWordWithoutE(word []byte) bool {
	switch string(word) {
	case "cane", "care", "cute", "fare", "hate", "here", "huge", "note", "pine", "ride", "site", "wine":
		return true
	}
	return false
}

// irregularStem is never longer than the word.
func irregularStem(word []byte) string {
	switch string(word) {
	case "am", "is", "are", "was", "were", "been", "being":
		return "be"
	case "has", "had":
		return "hav"
	case "does", "did", "done", "doing":
		return "do"
	case "goes", "went", "gone", "going":
		return "go"
	case "used", "using":
		return "use"
	case "got":
		return "get"
	case "won":
		return "win"
	case "paid":
		return "pay"
	case "sent":
		return "send"
	case "made":
		return "mak"
	case "held":
		return "hold"
	case "found":
		return "find"
	case "chosen":
		return "choos"
	case "left":
		return "leav"
	case "lost":
		return "los"
	}
	return ""
}

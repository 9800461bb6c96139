package korean

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/tokenize"
)

func tokens(t *testing.T, d tokenize.Dictionary, text string) string {
	tokenizer, err := tokenize.Lookup("korean")
	require.NoError(t, err)
	tokenizer, err = d.Apply(tokenizer)
	require.NoError(t, err)
	var out tokenize.Tokens
	tokenizer.Tokenize(&out, text)
	return strings.Join(out.Strings(), " ")
}

func TestMorphemes(t *testing.T) {
	for text, want := range map[string]string{
		"고객님의 계좌에서 돈을 이체하세요.":           "고객 님 계좌 에서 돈 이체 하 세요",
		"b/ OOO 카드로 30000원":             "카드 로 <number:5> 원",
		"ATM에서 https://pay.example.com": "atm 에서 <link> <suffix:com> <link:subdomain>",
		"네네네네네네네네":                      "네 네",
	} {
		assert.Equal(t, want, tokens(t, tokenize.Dictionary{}, text), text)
	}
}

func TestAUsersDictionary(t *testing.T) {
	d := tokenize.Dictionary{Words: []string{"안전", "안전계좌"}, StopWords: []string{"고객", "ATM"}}
	assert.Equal(t, "국가 안전계좌 안전", tokens(t, d, "고객 국가안전계좌 atm 안전"))
}

func TestAWordIgnoresItsNeighboursAndTheCache(t *testing.T) {
	rng, syllables := rand.New(rand.NewPCG(1, 1)), []rune("고객님계좌에서돈을이체하세요검찰청입니다은행")
	words := make([]string, 300)
	for i := range words {
		for range 1 + rng.IntN(40) {
			words[i] += string(syllables[rng.IntN(len(syllables))])
		}
	}
	var alone []string
	for _, word := range words {
		alone = append(alone, strings.Fields(tokens(t, tokenize.Dictionary{}, word))...)
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			assert.Equal(t, alone, strings.Fields(tokens(t, tokenize.Dictionary{}, strings.Join(words, " "))))
		})
	}
	callers.Wait()
}

func TestTextWithoutSpacesKeepsItsWordsWhole(t *testing.T) {
	assert.Equal(t, strings.TrimSpace(strings.Repeat("계좌 비밀 번호 확인 ", 9)), tokens(t, tokenize.Dictionary{}, strings.Repeat("계좌비밀번호확인", 9)))
}

package registrytest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/tokenize"
)

// Tokenizer checks the one that is registered under a name. The samples are texts that have tokens.
func Tokenizer(t testing.TB, name string, samples ...string) {
	t.Helper()
	report(t, name, func() error {
		tokenizer, err := tokenize.Lookup(name)
		if err != nil {
			return err
		}
		if len(samples) == 0 {
			return errors.New("give at least one sample")
		}
		for i, text := range slices.Concat(samples, awkwardTexts, []string{"", " \n"}) {
			if err := guarded(func() error { return checkTokens(tokenizer, text, i < len(samples)) }); err != nil {
				return fmt.Errorf("on %.40q: %w", text, err)
			}
		}
		return nil
	})
}

func checkTokens(tokenizer tokenize.Tokenizer, text string, needed bool) error {
	var tokens tokenize.Tokens
	tokenizer.Tokenize(&tokens, text)
	want := tokens.Strings()
	if needed && len(want) == 0 {
		return errors.New("it gives no tokens")
	}
	for _, token := range want {
		if token == "" || strings.ContainsAny(token, "\r\n") || !utf8.ValidString(token) {
			return fmt.Errorf("the token %.40q is empty, holds a line break or is not UTF-8", token)
		}
	}
	return together(func() error {
		var tokens tokenize.Tokens
		tokens.Append("earlier")
		if tokenizer.Tokenize(&tokens, text); !slices.Equal(tokens.Strings(), append([]string{"earlier"}, want...)) {
			return errors.New("it must append the same tokens each time, after those that are there")
		}
		return nil
	})
}

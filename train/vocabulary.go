package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/tokenize"
)

// maxVocabulary keeps a bundle at the paper's sizes under 8 MB.
const maxVocabulary = 30000

// spread is how widely one token occurs.
type spread struct {
	groups, fraudGroups int
	sources             []string
}

// commonTokens keeps the tokens that are too widespread to be private, those in the most groups first.
func commonTokens(rows []dataset.Row, tokens []tokenize.Tokens, s Settings) (*tokenize.Vocabulary, error) {
	type occurrence struct {
		token string
		group int
	}
	seen, spreads := map[occurrence]bool{}, map[string]spread{}
	for i, group := range dataset.Groups(rows) {
		for _, token := range tokens[i].Strings() {
			if seen[occurrence{token, group}] {
				continue
			}
			seen[occurrence{token, group}] = true
			found := spreads[token]
			if found.groups++; rows[i].Label == dataset.Fraud || rows[i].Label == dataset.Spam {
				found.fraudGroups++
			}
			if len(found.sources) < s.MinSources && !slices.Contains(found.sources, rows[i].Source) {
				found.sources = append(found.sources, rows[i].Source)
			}
			spreads[token] = found
		}
	}
	maps.DeleteFunc(spreads, func(_ string, found spread) bool {
		return found.groups < s.MinGroups || (len(found.sources) < s.MinSources && found.fraudGroups < s.MinGroups)
	})
	if len(spreads) == 0 {
		return nil, fmt.Errorf("no word occurs in %d distinct rows: add rows, or lower --min-groups", s.MinGroups)
	}
	ordered := slices.SortedFunc(maps.Keys(spreads), func(a, b string) int {
		return cmp.Or(cmp.Compare(spreads[b].groups, spreads[a].groups), cmp.Compare(a, b))
	})
	return tokenize.NewVocabulary(ordered[:min(len(ordered), maxVocabulary)])
}

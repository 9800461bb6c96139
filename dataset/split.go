package dataset

import (
	"math/rand/v2"
	"strings"

	"github.com/dialsieve/dialsieve/tokenize"
)

// Groups numbers the rows' groups from 0, in order of appearance. Rows without a Group
// share one when their tokens are equal, so a template is one group whatever its numbers.
func Groups(rows []Row) []int {
	type identity struct{ group, tokens string }
	numbers := map[identity]int{}
	groups := make([]int, len(rows))
	var tokens tokenize.Tokens
	for i, row := range rows {
		id := identity{group: row.Group}
		if row.Group == "" {
			tokens.Reset()
			tokenize.Words.Tokenize(&tokens, row.Text)
			id.tokens = strings.Join(tokens.Strings(), " ")
		}
		if _, ok := numbers[id]; !ok {
			numbers[id] = len(numbers)
		}
		groups[i] = numbers[id]
	}
	return groups
}

// Folds gives each row a fold below k, at random. A group stays in one fold, and the
// folds get like shares of each source's labels.
func Folds(rows []Row, k int, seed uint64) []int {
	var members [][]int
	for i, group := range Groups(rows) {
		if group == len(members) {
			members = append(members, nil)
		}
		members[group] = append(members[group], i)
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })

	type stratum struct {
		fold          int
		source, label string
	}
	inSource, inLabel := map[stratum]int{}, map[stratum]int{}
	folds := make([]int, len(rows))
	for _, group := range members {
		source, label := rows[group[0]].Source, rows[group[0]].Label
		load := func(fold int) int {
			return inSource[stratum{fold, source, label}]*len(rows) + inLabel[stratum{fold: fold, label: label}]
		}
		emptiest := 0
		for fold := 1; fold < k; fold++ {
			if load(fold) < load(emptiest) {
				emptiest = fold
			}
		}
		inSource[stratum{emptiest, source, label}] += len(group)
		inLabel[stratum{fold: emptiest, label: label}] += len(group)
		for _, i := range group {
			folds[i] = emptiest
		}
	}
	return folds
}

// Split returns the rows outside one fold, and those in it.
func Split(rows []Row, folds []int, fold int) (rest, held []Row) {
	for i, row := range rows {
		if folds[i] == fold {
			held = append(held, row)
		} else {
			rest = append(rest, row)
		}
	}
	return rest, held
}

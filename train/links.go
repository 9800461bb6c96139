package train

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/dataset"
)

var reservedSuffix = regexp.MustCompile(`(?i)\.example(\.(com|net|org))?\b`)

// Suffixes are listed about as often as they occur.
var (
	honestSuffixes = strings.Fields("com com com com com com org org net co io app")
	scamSuffixes   = strings.Fields("com com com com com com net net org info xyz top online site cc me co live shop vip club")
)

// withLikelySuffixes gives reserved domains, which made-up rows use so as to point at nobody, suffixes that real links have.
// A model would otherwise learn the reserved ones.
func withLikelySuffixes(rows []dataset.Row, seed uint64) []dataset.Row {
	rows, rng := slices.Clone(rows), rand.New(rand.NewPCG(seed, streamLinks))
	for i, row := range rows {
		suffixes := honestSuffixes
		if row.Label == dataset.Fraud {
			suffixes = scamSuffixes
		}
		rows[i].Text = reservedSuffix.ReplaceAllStringFunc(row.Text, func(string) string { return "." + suffixes[rng.IntN(len(suffixes))] })
	}
	return rows
}

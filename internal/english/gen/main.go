// Command gen prints the stems that two sources and four groups of the given files have, the commonest first.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/tokenize"
)

func main() {
	groups, sources := map[string]map[string]bool{}, map[string]map[string]bool{}
	for _, path := range os.Args[1:] {
		file, err := os.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		rows, err := dataset.ReadLabelled(file, path, dataset.Options{})
		if err := cmp.Or(err, file.Close()); err != nil {
			log.Fatal(err)
		}
		for _, row := range rows {
			var tokens tokenize.Tokens
			tokenize.English.Tokenize(&tokens, row.Text)
			for _, stem := range tokens.Strings() {
				if groups[stem] == nil {
					groups[stem], sources[stem] = map[string]bool{}, map[string]bool{}
				}
				groups[stem][path+row.Group], sources[stem][row.Source] = true, true
			}
		}
	}
	fmt.Print("<pad>\n<unk>\n")
	for _, stem := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b)) }) {
		if stem[0]-'a' < 26 && len(groups[stem]) >= 4 && len(sources[stem]) >= 2 {
			fmt.Println(stem)
		}
	}
}

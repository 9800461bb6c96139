package train

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
)

// classesOf names the classes. Normal, where it is one, comes first.
func classesOf(rows []dataset.Row) ([]string, error) {
	const fewestGroups = 8
	groups := map[string]map[int]bool{}
	for i, group := range dataset.Groups(rows) {
		if groups[rows[i].Label] == nil {
			groups[rows[i].Label] = map[int]bool{}
		}
		groups[rows[i].Label][group] = true
	}
	labels := []string{dataset.Normal, dataset.Promo, dataset.Fraud}
	if !dataset.AboutFraud(rows) {
		labels = slices.Sorted(maps.Keys(groups))
	} else if groups[dataset.Promo] == nil {
		labels = []string{dataset.Normal, dataset.Fraud}
	}
	for _, label := range labels {
		if n := len(groups[label]); n == 0 {
			return nil, fmt.Errorf("no row is labelled %s: training needs at least two classes, normal and fraud", label)
		} else if n < fewestGroups {
			return nil, fmt.Errorf("the %.40s rows form %d distinct groups, and a class needs at least %d", label, n, fewestGroups)
		}
	}
	if len(labels) < 2 {
		return nil, fmt.Errorf("every row is labelled %.40s: training needs at least two classes", labels[0])
	}
	return labels, nil
}

// creditsOf says, for each label that a row may have, how right each class is.
func creditsOf(classes []string) map[string][]float64 {
	credits := map[string][]float64{}
	if slices.Equal(classes, []string{dataset.Normal, dataset.Promo, dataset.Fraud}) {
		credits[dataset.Spam] = []float64{0, 1, 1}
	}
	for i, label := range classes {
		credits[label] = make([]float64, len(classes))
		credits[label][i] = 1
	}
	return credits
}

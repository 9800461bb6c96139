package train

import (
	"fmt"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// normalClass is the place of Normal among the labels.
const normalClass = 0

type example struct {
	ids []int32
	// credits says how right each class is: 1 for the row's label, or for both that spam may be, and otherwise 0.
	credits []float64
	weight  float64
}

// corpus is the rows as the network sees them.
type corpus struct {
	labels               []string
	vocabulary           *tokenize.Vocabulary
	training, validation []example
	heldRows             []dataset.Row
}

func prepare(rows []dataset.Row, s Settings) (*corpus, error) {
	if err := checkRows(rows, s.Key.Modality); err != nil {
		return nil, err
	}
	tokenizer, err := tokenize.Lookup(s.Tokenizer)
	if err != nil {
		return nil, err
	}
	rows = dataset.ResolveSpam(rows)
	c := new(corpus)
	var kept []dataset.Row
	if kept, c.heldRows, c.labels, err = holdOut(rows, s.Seed); err != nil {
		return nil, err
	}
	tokens := tokenizeAll(tokenizer, kept)
	if c.vocabulary, err = commonTokens(kept, tokens, s); err != nil {
		return nil, err
	}
	c.training = c.examples(kept, tokens, balance(kept, sourceWeights(kept)))
	c.validation = c.examples(c.heldRows, tokenizeAll(tokenizer, c.heldRows), sourceWeights(c.heldRows))
	if len(c.validation) == 0 {
		return nil, fmt.Errorf("none of the %d rows held out for validation has any words", len(c.heldRows))
	}
	return c, nil
}

func checkRows(rows []dataset.Row, modality registry.Modality) error {
	limit := detector.MaxMessageBytes
	if modality == registry.Call {
		limit = detector.MaxTranscriptBytes
	}
	for _, row := range rows {
		if len(row.Text) > limit {
			return &dataset.RowError{Line: row.Line, Err: fmt.Errorf("%w: %d bytes, and the limit is %d", detector.ErrTooLong, len(row.Text), limit)}
		}
	}
	return dataset.CheckLabels(rows)
}

// holdOut splits off the validation rows, and names the classes.
func holdOut(rows []dataset.Row, seed uint64) (kept, held []dataset.Row, labels []string, err error) {
	const folds, fewestGroups = 8, 8
	groups := map[string]map[int]bool{}
	for i, group := range dataset.Groups(rows) {
		if groups[rows[i].Label] == nil {
			groups[rows[i].Label] = map[int]bool{}
		}
		groups[rows[i].Label][group] = true
	}
	for _, label := range []string{dataset.Normal, dataset.Promo, dataset.Fraud} {
		switch n := len(groups[label]); {
		case n >= fewestGroups:
			labels = append(labels, label)
		case n > 0:
			return nil, nil, nil, fmt.Errorf("the %s rows form %d distinct groups, and a class needs at least %d", label, n, fewestGroups)
		case label != dataset.Promo:
			return nil, nil, nil, fmt.Errorf("no row is labelled %s: training needs at least two classes, normal and fraud", label)
		}
	}
	kept, held = dataset.Split(rows, dataset.Folds(rows, folds, seed), folds-1)
	return kept, held, labels, nil
}

func tokenizeAll(tokenizer tokenize.Tokenizer, rows []dataset.Row) []tokenize.Tokens {
	tokens := make([]tokenize.Tokens, len(rows))
	parallel.For(len(rows), func(i int) { tokenizer.Tokenize(&tokens[i], rows[i].Text) })
	return tokens
}

// examples leaves out rows without tokens, which no model is asked about.
func (c *corpus) examples(rows []dataset.Row, tokens []tokenize.Tokens, weights []float64) []example {
	credits := map[string][]float64{dataset.Spam: {0, 1, 1}} // Spam is left only where there are all three classes.
	for i, label := range c.labels {
		credits[label] = make([]float64, len(c.labels))
		credits[label][i] = 1
	}
	var examples []example
	for i, row := range rows {
		if tokens[i].Len() > 0 {
			examples = append(examples, example{c.vocabulary.AppendIDs(nil, &tokens[i]), credits[row.Label], weights[i]})
		}
	}
	return examples
}

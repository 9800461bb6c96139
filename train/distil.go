package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Variants are made up for the teacher to score, since on its own rows it only repeats their labels.
// Where there are many rows, only some get any.
const variantsOfARow, mostVariants = 3, 12000

// teachersClasses are a student's too, so a teacher can tell the two kinds of spam apart for it.
func teachersClasses(rows []dataset.Row, o Options) ([]string, error) {
	teacher := o.Teacher.Manifest()
	if teacher.Key != o.Key {
		return nil, fmt.Errorf("the teacher judges %s, and the student is to judge %s", teacher.Key, o.Key)
	}
	classes := teacher.Labels
	if teacher.JudgesFraud() {
		classes = slices.DeleteFunc([]string{dataset.Normal, dataset.Promo, dataset.Fraud}, func(label string) bool { return !slices.Contains(classes, label) })
	}
	credits := creditsOf(classes)
	for _, row := range rows {
		if credits[row.Label] == nil {
			return nil, &dataset.RowError{Line: row.Line, Err: fmt.Errorf("the label %.40q is not one of the teacher's: %q", row.Label, classes)}
		}
	}
	if len(rows) == 0 {
		return nil, errors.New("there are no rows")
	}
	return classes, nil
}

// distil adds the teacher's scores to the examples, which are one for each row, and adds variants of messages.
func (c *corpus) distil(ctx context.Context, rows []dataset.Row, tokenizer tokenize.Tokenizer, o Options) error {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.Text
	}
	rng, anyClass := rand.New(rand.NewPCG(o.Seed, streamVariants)), slices.Repeat([]float64{1}, len(c.labels))
	for n := 0; n < min(variantsOfARow*len(rows), mostVariants) && o.Key.Modality == registry.SMS; n++ {
		i := n % len(rows)
		if len(rows) > mostVariants {
			i = rng.IntN(len(rows))
		}
		var tokens tokenize.Tokens
		text := vary(rows[i].Text, rows[rng.IntN(len(rows))].Text, rng)
		tokenizer.Tokenize(&tokens, text)
		texts = append(texts, text)
		c.training = append(c.training, example{ids: c.vocabulary.AppendIDs(nil, &tokens), credits: anyClass, weight: c.training[i].weight})
	}

	var failures [64]error
	for first := 0; first < len(texts); first += len(failures) {
		n := min(len(failures), len(texts)-first)
		parallel.For(n, func(i int) { failures[i] = c.teach(ctx, &c.training[first+i], texts[first+i], o) })
		if err := cmp.Or(failures[:n]...); err != nil {
			return fmt.Errorf("the teacher: %w", err)
		}
		o.report(Progress{Stage: "teacher's scores", Done: first + n, Total: len(texts)})
	}
	return nil
}

func (c *corpus) teach(ctx context.Context, e *example, text string, o Options) error {
	scores, err := o.Teacher.Classify(ctx, text)
	if errors.Is(err, registry.ErrTooLittle) {
		return nil
	}
	for _, label := range c.labels {
		e.taught = append(e.taught, scores[label])
	}
	return err
}

// vary drops some of a text's words, and may put a part of another text in place of its start or end.
func vary(text, other string, rng *rand.Rand) string {
	const dropped = 0.15
	words, others := strings.Fields(text), strings.Fields(other)
	at, otherAt := rng.IntN(len(words)+1), rng.IntN(len(others)+1)
	switch rng.IntN(3) {
	case 0:
		words = slices.Concat(words[:at], others[otherAt:])
	case 1:
		words = slices.Concat(others[:otherAt], words[at:])
	}
	return strings.Join(slices.DeleteFunc(words, func(string) bool { return rng.Float64() < dropped }), " ")
}

package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/parallel"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

type example struct {
	// respoken is a call as another recogniser might have written it.
	ids, respoken []int32
	// credits says how right each class is: 1 for the row's label, or for both that spam may be, and otherwise 0.
	credits []float64
	// taught is a teacher's probability for each class, if there is one.
	taught []float64
	weight float64
}

// corpus is the rows as the network sees them.
type corpus struct {
	reading reading
	// hidden is the share of tokens that an epoch takes as unknown.
	hidden float64
	// pretrained means that the vocabulary is BERT's.
	pretrained bool
	labels     []string
	// There are inputs, for profiles, or else a vocabulary.
	inputs     *features.Inputs
	vocabulary *tokenize.Vocabulary
	// words are the tokens by id. The buckets follow them.
	words                []string
	training, validation []example
	heldRows             []dataset.Row
	trainingRows         int
}

func (c *corpus) isNormal(e example) bool {
	return c.labels[0] == dataset.Normal && e.credits[0] > 0 && e.credits[1] == 0
}

// size is the number of ids or figures that the network takes.
func (c *corpus) size() int {
	if c.inputs != nil {
		return c.inputs.Len()
	}
	return c.vocabulary.Len()
}

func (c *corpus) sequences() [][]int32 {
	all := make([][]int32, len(c.training))
	for i, e := range c.training {
		all[i] = e.ids
	}
	return all
}

func (c *corpus) hasBuckets() bool { return c.vocabulary.Len() > len(c.words) }

func prepare(ctx context.Context, rows []dataset.Row, o Options) (*corpus, error) {
	if o.Key.Modality == registry.CDR {
		return prepareProfiles(rows, o)
	}
	tokenizer, err := o.manifest().LoadTokenizer(nil)
	if err != nil {
		return nil, err
	}
	c := &corpus{reading: reading{o.manifest().Reading, 1024}, hidden: hiddenTokens}
	if o.Architecture.Recipe().Linear {
		c.hidden = hiddenTokens / 3 // Each one spoils several runs.
	}
	kept, err := c.holdOut(rows, o)
	if err != nil {
		return nil, err
	}
	asWritten := func(_ int, text string) string { return text }
	isCall, cleaned := o.Key.Modality == registry.Call, asWritten
	if isCall {
		cleaned = func(_ int, text string) string { return withoutAnnotation(text) }
	}
	tokens := tokenizeAll(tokenizer, kept, cleaned)
	if c.vocabulary, err = commonTokens(kept, tokens, o.Settings); err != nil {
		return nil, err
	}
	if o.bert != nil {
		if err := c.addPieces(o); err != nil {
			return nil, err
		}
	}
	// With its vocabulary, a tokeniser reads some words differently.
	if tokenizer, err = o.manifest().LoadTokenizer(c.vocabulary); err != nil {
		return nil, err
	}
	tokens = tokenizeAll(tokenizer, kept, cleaned)
	c.words = c.vocabulary.Tokens()
	c.vocabulary = c.vocabulary.WithBuckets(o.Buckets)

	var respoken []tokenize.Tokens
	if isCall {
		respoken = tokenizeAll(tokenizer, kept, func(i int, text string) string {
			return respeak(withoutAnnotation(text), rand.New(rand.NewPCG(o.Seed+uint64(i), streamSpeech)))
		})
	}
	c.training = c.examples(kept, tokens, respoken, balance(kept, sourceWeights(kept)))
	if c.trainingRows = len(kept); o.Teacher != nil {
		if err := c.distil(ctx, kept, tokenizer, o); err != nil {
			return nil, err
		}
	}
	c.training = withoutEmpty(c.training)
	c.validation = withoutEmpty(c.examples(c.heldRows, tokenizeAll(tokenizer, c.heldRows, asWritten), nil, validationWeights(c.heldRows, isCall)))
	if len(c.validation) == 0 {
		return nil, fmt.Errorf("none of the %d rows held out for validation has any words", len(c.heldRows))
	}
	if c.reading.Attends() {
		// Whole calls are too easy to tell one epoch from another, or to calibrate on.
		c.validation = newSplicer(c, slices.Repeat(c.validation, 3), rand.New(rand.NewPCG(o.Seed, streamValidation))).all()
	}
	return c, nil
}

// holdOut names the classes and sets the validation rows aside. It returns the rest.
func (c *corpus) holdOut(rows []dataset.Row, o Options) (kept []dataset.Row, err error) {
	const folds = 8
	if err := checkRows(rows, o.Key.Modality); err != nil {
		return nil, err
	}
	all := withLikelySuffixes(slices.Concat(rows, o.Validation), o.Seed)
	if o.Teacher == nil || !slices.Contains(o.Teacher.Manifest().Labels, dataset.Promo) {
		all = dataset.ResolveSpam(all)
	}
	kept, c.heldRows = all[:len(rows)], all[len(rows):]
	if o.Teacher != nil {
		c.labels, err = teachersClasses(kept, o)
	} else {
		c.labels, err = classesOf(kept)
	}
	if err != nil {
		return nil, err
	}
	if len(c.heldRows) == 0 {
		kept, c.heldRows = dataset.Split(kept, dataset.Folds(kept, folds, o.Seed), folds-1)
		return kept, nil
	}
	if err := cmp.Or(checkRows(c.heldRows, o.Key.Modality), checkValidation(c.heldRows, c.labels)); err != nil {
		return nil, fmt.Errorf("validation rows: %w", err)
	}
	return kept, nil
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

// checkValidation asks for every class, since calibrating would rule out one that is missing.
func checkValidation(rows []dataset.Row, classes []string) error {
	credits, seen := creditsOf(classes), map[string]bool{}
	for _, row := range rows {
		if seen[row.Label] = true; credits[row.Label] == nil {
			return &dataset.RowError{Line: row.Line, Err: fmt.Errorf("no training row has the label %.40q", row.Label)}
		}
	}
	if at := slices.IndexFunc(classes, func(label string) bool { return !seen[label] }); at >= 0 {
		return fmt.Errorf("none is labelled %.40s", classes[at])
	}
	return nil
}

func tokenizeAll(tokenizer tokenize.Tokenizer, rows []dataset.Row, rewrite func(i int, text string) string) []tokenize.Tokens {
	tokens := make([]tokenize.Tokens, len(rows))
	parallel.For(len(rows), func(i int) { tokenizer.Tokenize(&tokens[i], rewrite(i, rows[i].Text)) })
	return tokens
}

// withoutEmpty leaves out rows without tokens, which no model is asked about.
func withoutEmpty(examples []example) []example {
	return slices.DeleteFunc(examples, func(e example) bool { return len(e.ids) == 0 })
}

func (c *corpus) examples(rows []dataset.Row, tokens, respoken []tokenize.Tokens, weights []float64) (examples []example) {
	credits := creditsOf(c.labels)
	for i, row := range rows {
		e := example{ids: c.vocabulary.AppendIDs(nil, &tokens[i]), credits: credits[row.Label], weight: weights[i]}
		if respoken != nil {
			e.respoken = c.vocabulary.AppendIDs(nil, &respoken[i])
		}
		examples = append(examples, e)
	}
	return examples
}

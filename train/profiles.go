package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/nn"
)

// usualMinCalls is about where a day's calls start to tell one caller from another.
const usualMinCalls = 5

// completeForProfiles fills in what a CDR model needs, and refuses what only text does.
func (o *Options) completeForProfiles() error {
	if cmp.Or(o.Tokenizer, o.Embeddings) != "" || o.Teacher != nil || o.FreezeEmbeddings {
		return errors.New("a cdr model has no tokenizer, embeddings or teacher")
	}
	if o.Architecture.Recipe().Inputs == "" {
		return fmt.Errorf("%s reads text: choose cdr-dense, cdr-cnn, cdr-lstm or cdr-sdae", o.Architecture.Name)
	}
	o.Inputs, o.MinCalls = cmp.Or(o.Inputs, o.Architecture.Recipe().Inputs), cmp.Or(o.MinCalls, usualMinCalls)
	trial := features.Inputs{Set: o.Inputs, MinCalls: o.MinCalls}
	return cmp.Or(trial.Fit(nil), trial.Check())
}

// prepareProfiles learns only from callers that the model will judge.
func prepareProfiles(rows []dataset.Row, o Options) (*corpus, error) {
	c := &corpus{inputs: &features.Inputs{Set: o.Inputs, Extra: o.Extra, MinCalls: o.MinCalls}, reading: reading{longestMessage: math.MaxInt}}
	for _, row := range slices.Concat(rows, o.Validation) {
		if row.Profile == nil || (row.Label != dataset.Normal && row.Label != dataset.Fraud) {
			return nil, &dataset.RowError{Line: row.Line, Err: errors.New("a caller's row needs a profile, and the label normal or fraud")}
		}
	}
	judged := func(rows []dataset.Row) []dataset.Row {
		return slices.DeleteFunc(slices.Clone(rows), func(r dataset.Row) bool { return !c.inputs.Judges(r.Profile) })
	}
	o.Validation = judged(o.Validation)
	kept, err := c.holdOut(judged(rows), o)
	if err != nil {
		return nil, fmt.Errorf("among callers with at least %d calls: %w", o.MinCalls, err)
	}
	if c.trainingRows = len(kept); o.Inputs == features.Behaviour && len(o.Extra) == 0 {
		rng := rand.New(rand.NewPCG(o.Seed, streamVariants))
		kept, c.heldRows = judged(withGlimpses(kept, rng)), judged(withGlimpses(c.heldRows, rng))
	}
	profiles := make([]*features.Profile, len(kept))
	for i, row := range kept {
		profiles[i] = row.Profile
	}
	if err := c.inputs.Fit(profiles); err != nil {
		return nil, err
	}
	if c.training, err = c.profileExamples(kept, balance(kept, sourceWeights(kept))); err != nil {
		return nil, err
	}
	c.validation, err = c.profileExamples(c.heldRows, sourceWeights(c.heldRows))
	return c, err
}

func (c *corpus) profileExamples(rows []dataset.Row, weights []float64) (examples []example, err error) {
	credits := creditsOf(c.labels)
	for i, row := range rows {
		figures, err := c.inputs.Append(nil, row.Profile)
		if err != nil {
			return nil, err
		}
		examples = append(examples, example{ids: nn.AppendValues(nil, figures), credits: credits[row.Label], weight: weights[i]})
	}
	return examples, nil
}

// jitter returns copies whose quantiles are a little off, which smooths what is learned from few callers.
func (c *corpus) jitter(examples []example, rng *rand.Rand) []example {
	const spread = 0.08
	varied := slices.Clone(examples)
	for i := 0; i < len(varied) && c.inputs.Set == features.Behaviour; i++ {
		varied[i].ids = slices.Clone(varied[i].ids)
		for at, bits := range varied[i].ids {
			varied[i].ids[at] = int32(math.Float32bits(math.Float32frombits(uint32(bits)) + spread*float32(rng.NormFloat64())))
		}
	}
	return varied
}

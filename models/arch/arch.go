// Package arch describes the networks that dialsieve trains, one file for each family.
package arch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dialsieve/dialsieve/internal/nn"
)

// maxSize bounds every size, so that no product of sizes overflows.
const maxSize = 4096

// Sizes gives an architecture's dimensions by name, such as "filters".
type Sizes map[string]int

// Spec names an architecture. Sizes that are left out are the paper's.
type Spec struct {
	Name  string `json:"name"`
	Sizes Sizes  `json:"sizes"`
	// BERT is set by training, from the checkpoint, where the architecture has one.
	BERT BERT `json:"bert,omitzero"`
}

type architecture struct {
	paper  Sizes
	recipe Recipe
	// check, if set, refuses sizes that do not go together.
	check func(s Sizes) error
	build func(s Sizes, tokens, outputs int) nn.Layer
	// buildOnBERT takes the place of build in a network that has one.
	buildOnBERT func(b BERT, s Sizes, tokens, outputs int) nn.Layer
}

var architectures = map[string]architecture{}

// Names lists the architectures.
func Names() []string { return slices.Sorted(maps.Keys(architectures)) }

// Complete checks the spec and returns it with every size filled in.
func (s Spec) Complete() (Spec, error) {
	a, ok := architectures[s.Name]
	if !ok {
		return Spec{}, fmt.Errorf("unknown architecture %q: choose one of %s", s.Name, strings.Join(Names(), ", "))
	}
	sizes := maps.Clone(a.paper)
	for name, size := range s.Sizes {
		if _, ok := sizes[name]; !ok {
			return Spec{}, fmt.Errorf("%s has no size %q: it has %s", s.Name, name, strings.Join(slices.Sorted(maps.Keys(sizes)), ", "))
		}
		if size < 1 || size > maxSize {
			return Spec{}, fmt.Errorf("size %s is %d: it must be from 1 to %d", name, size, maxSize)
		}
		sizes[name] = size
	}
	if a.check != nil {
		if err := a.check(sizes); err != nil {
			return Spec{}, err
		}
	}
	s.Sizes = sizes
	return s, nil
}

// HasBERT reports whether the architecture starts from a pretrained BERT.
func (s Spec) HasBERT() bool { return architectures[s.Name].buildOnBERT != nil }

// Recipe is how an architecture is best trained, where that is not as the others are.
type Recipe struct {
	// Subwords starts the embedding from fastText, in place of Word2Vec.
	Subwords                    bool
	LearningRate                float64
	Epochs, Patience, BatchSize int
	// Inputs is the usual set of a network that reads callers' profiles. It is empty for text.
	Inputs string
	// Autoencoder trains each hidden layer to undo noise first, and uses RMSprop.
	Autoencoder bool
	// Linear reads characters, has no word vectors, and learns by plain gradient descent.
	Linear bool
}

// Recipe returns the architecture's.
func (s Spec) Recipe() Recipe { return architectures[s.Name].recipe }

// Build returns the network, without weights, for the packages that train and run it.
// It maps each sequence of ids below tokens, or each row of that many figures, to one row of outputs.
func (s Spec) Build(tokens, outputs int) (nn.Layer, error) {
	s, err := s.Complete()
	if err != nil {
		return nil, err
	}
	if !s.HasBERT() {
		return architectures[s.Name].build(s.Sizes, tokens, outputs), nil
	}
	if err := s.BERT.Check(); err != nil {
		return nil, err
	}
	if tokens <= s.BERT.Pieces {
		return nil, fmt.Errorf("the vocabulary has %d tokens, which leaves no characters after BERT's %d", tokens, s.BERT.Pieces)
	}
	return architectures[s.Name].buildOnBERT(s.BERT, s.Sizes, tokens, outputs), nil
}

package train

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
)

// Settings is everything besides the rows that decides what is learned. Start from [Defaults].
type Settings struct {
	Key          registry.Key
	Architecture arch.Spec
	// Tokenizer is a name from package tokenize. Empty means the one for the language.
	Tokenizer string
	Seed      uint64

	// Training stops after Epochs, or once Patience of them have not improved on validation.
	Epochs, Patience int
	BatchSize        int
	LearningRate     float64
	// MinGroups is how many distinct groups a token must occur in to enter the vocabulary.
	// It keeps people's names out of the bundle.
	MinGroups int
	// MinSources is how many sources a token must occur in, unless fraud has it in MinGroups
	// groups. Where a source is one person's inbox, 2 keeps out their friends' names too.
	MinSources int

	// FalseAlarms is the most of the normal validation rows that Review may take.
	FalseAlarms float64
	// AllowBlock states that the normal rows are real traffic. The model then gets a
	// Block threshold, if there are enough of them to measure false blocks on.
	AllowBlock bool
}

// Defaults returns the settings that suit most data, for a language and modality.
func Defaults(key registry.Key) Settings {
	return Settings{
		Key: key, Architecture: arch.Spec{Name: "cnn-bigru"}, Seed: 1,
		Epochs: 30, Patience: 6, BatchSize: 32, LearningRate: 0.002, MinGroups: 3, MinSources: 1, FalseAlarms: 0.01,
	}
}

// Options is the Settings, and what does not change the weights.
type Options struct {
	Settings
	// Name defaults to the key, such as "en-sms", and Version to a digest of the weights.
	Name, Version string
	// Checkpoint is a file that is rewritten after each epoch. If it is there at the start,
	// training resumes from it, to the same result. Remove it once the model is saved.
	Checkpoint string
	// Progress, if set, is called on the goroutine that called Train.
	Progress func(Progress)
}

// Progress is how far one stage has come.
type Progress struct {
	// Stage is "word vectors", or an epoch, such as "epoch 3".
	Stage       string
	Done, Total int
	// ValidationLoss is the last finished epoch's, or 0 before there is one.
	ValidationLoss float64
}

func (o Options) report(p Progress) {
	if o.Progress != nil {
		o.Progress(p)
	}
}

// complete checks the options and fills in what they leave open.
func (o Options) complete() (Options, error) {
	language, err := registry.BaseLanguage(o.Key.Language)
	if err != nil {
		return o, err
	}
	o.Key.Language = language
	o.Name = cmp.Or(o.Name, o.Key.String())
	switch {
	case min(o.Epochs, o.Patience, o.BatchSize, o.MinGroups) < 1:
		return o, errors.New("the epochs, patience, batch size and minimum of groups must each be at least 1")
	case !(o.LearningRate > 0 && o.LearningRate <= 1):
		return o, fmt.Errorf("the learning rate is %v: it must be above 0 and at most 1", o.LearningRate)
	case !(o.FalseAlarms >= 0 && o.FalseAlarms < 1):
		return o, fmt.Errorf("the share of false alarms is %v: it must be from 0 to below 1, such as 0.01", o.FalseAlarms)
	}
	if o.Tokenizer == "" {
		if o.Tokenizer, err = tokenizerFor(language); err != nil {
			return o, err
		}
	}
	o.Architecture, err = o.Architecture.Complete()
	return o, err
}

func tokenizerFor(language string) (string, error) {
	switch language {
	case "en":
		return "english", nil
	case "zh", "ja", "th", "lo", "km", "my":
		return "", fmt.Errorf("%s has no spaces between its words, and there is no tokenizer for it: name one with --tokenizer", language)
	}
	return "words", nil
}

package train

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

var usualArchitectures = map[registry.Modality]string{registry.SMS: "cnn-bigru", registry.Call: "att-cnn-bilstm", registry.CDR: "cdr-dense"}

// complete checks the options and fills in what they leave open.
func (o Options) complete() (Options, error) {
	language, err := registry.BaseLanguage(o.Key.Language)
	if err != nil {
		return o, err
	}
	if o.Key.Language = language; o.Key.Modality == registry.CDR {
		o.Key.Language = ""
	}
	o.Name = cmp.Or(o.Name, o.Key.String())
	o.Architecture.Name = cmp.Or(o.Architecture.Name, usualArchitectures[o.Key.Modality], usualArchitectures[registry.SMS])
	if o.Architecture, err = o.Architecture.Complete(); err != nil {
		return o, err
	}
	if err := o.openBERT(); err != nil {
		return o, err
	}
	recipe := o.Architecture.Recipe()
	o.Epochs, o.Patience, o.BatchSize = cmp.Or(o.Epochs, recipe.Epochs, 30), cmp.Or(o.Patience, recipe.Patience, 6), cmp.Or(o.BatchSize, recipe.BatchSize, 32)
	o.LearningRate = cmp.Or(o.LearningRate, recipe.LearningRate, 0.002)
	switch {
	case min(o.Epochs, o.Patience, o.BatchSize, o.MinGroups) < 1:
		return o, errors.New("the epochs, patience, batch size and minimum of groups must each be at least 1")
	case !(o.LearningRate > 0 && o.LearningRate <= 1):
		return o, fmt.Errorf("the learning rate is %v: it must be above 0 and at most 1", o.LearningRate)
	case !(o.Review >= 0 && o.Review <= 1):
		return o, fmt.Errorf("the review threshold is %v: it must be a probability", o.Review)
	case !(o.Block == 0 || (o.Block >= o.Review && o.Block <= 1)):
		return o, fmt.Errorf("the block threshold is %v: it must be a probability, and no lower than review", o.Block)
	case !(o.PromoWeight > 0 && o.PromoWeight <= 1):
		return o, fmt.Errorf("the weight of promotion is %v: it must be above 0 and at most 1", o.PromoWeight)
	case o.Search < 0 || o.Search > 1000:
		return o, fmt.Errorf("the search has %d trials: it may have up to 1000", o.Search)
	case !(o.FalseAlarms >= 0 && o.FalseAlarms < 1):
		return o, fmt.Errorf("the share of false alarms is %v: it must be from 0 to below 1, such as 0.01", o.FalseAlarms)
	}
	if o.Key.Modality == registry.CDR {
		err = o.completeForProfiles()
	} else {
		err = o.completeForText()
	}
	return o, err
}

func (o *Options) completeForText() (err error) {
	language := o.Key.Language
	if o.Architecture.Recipe().Linear {
		if o.Embeddings != "" || o.FreezeEmbeddings {
			return fmt.Errorf("%s has no embeddings", o.Architecture.Name)
		}
		o.Tokenizer = cmp.Or(o.Tokenizer, map[string]string{"ko": "syllables", "zh": "hanzi"}[language], "characters")
	} else if o.Embeddings == "" && o.bert == nil {
		if o.Embeddings = Word2Vec; o.Architecture.Recipe().Subwords || language == "ko" || language == "zh" {
			o.Embeddings = FastText
		}
	}
	switch {
	case o.Inputs != "" || len(o.Extra) > 0 || o.MinCalls != 0:
		return errors.New("only a cdr model has inputs, extra figures and a minimum of calls")
	case o.Embeddings == FastText:
		o.Buckets = cmp.Or(o.Buckets, 4096)
	case o.Buckets != 0:
		return errors.New("only fasttext embeddings have buckets")
	}
	if o.Tokenizer == "" {
		if o.Tokenizer, err = tokenizerFor(language); err != nil {
			return err
		}
	}
	trial := o.manifest()
	trial.Labels, trial.Calibration = []string{"a", "b"}, models.Uncalibrated(2)
	return trial.Check()
}

// manifest has all that is known before the rows are read.
func (o Options) manifest() models.Manifest {
	info := registry.Info{Name: o.Name, Version: cmp.Or(o.Version, "unsaved"), Key: o.Key, Experimental: o.Experimental}
	if o.Key.Modality == registry.CDR {
		return models.Manifest{Info: info, Architecture: o.Architecture}
	}
	// A message's window holds about four concatenated parts. A call's span is a few minutes of speech.
	reading := fold.Reading{Window: 128}
	if o.Key.Modality == registry.Call {
		reading = fold.Reading{Window: 128, Span: 6, MinTokens: 10}
		// Honest calls and scams open alike, so a bare greeting is not judged. In single letters, that is more tokens.
		reading.MinTokens = cmp.Or(map[string]int{"syllables": 32, "hanzi": 32, "characters": 80}[o.Tokenizer], reading.MinTokens)
	}
	if o.bert != nil {
		reading.Window = min(bertWindow, o.bert.Longest())
	}
	return models.Manifest{
		Info: info, Architecture: o.Architecture, Normalizer: tokenize.NormalizerVersion, Tokenizer: o.Tokenizer,
		Dictionary: o.Dictionary, Buckets: o.Buckets, Reading: reading,
	}
}

func tokenizerFor(language string) (string, error) {
	switch language {
	case "en":
		return "english", nil
	case "ko":
		return "korean", nil
	case "zh":
		return "chinese", nil
	case "ja", "th", "lo", "km", "my":
		return "", fmt.Errorf("%s has no spaces between its words, and there is no tokenizer for it: name one with --tokenizer", language)
	}
	return "words", nil
}

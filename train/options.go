package train

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/bert"
	"github.com/dialsieve/dialsieve/internal/fold"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Settings is everything besides the rows that decides what is learned. Start from [Defaults].
type Settings struct {
	Key registry.Key
	// Architecture defaults to cnn-bigru for messages, att-cnn-bilstm for calls, and cdr-dense for callers.
	Architecture arch.Spec
	// Tokenizer is a name from package tokenize. Empty means the one for the language.
	Tokenizer  string
	Dictionary tokenize.Dictionary
	Seed       uint64

	// Embeddings is where the word vectors start from: Word2Vec, FastText, or the path of a .vec file. Empty
	// means FastText for Korean, Chinese and att-cnn-bilstm. FreezeEmbeddings keeps them as they start.
	Embeddings       string
	FreezeEmbeddings bool
	// Buckets is the number of FastText's subword vectors, 4096 if it is 0.
	Buckets int

	// BERT is the Hugging Face folder that bert-charcnn starts from. TunedLayers
	// is how many of its top layers learn. With 0 they all do, and its embeddings too.
	BERT        string
	TunedLayers int

	// Inputs, Extra and MinCalls are a CDR model's, as in features.Inputs. They default to the architecture's set, none and 5.
	Inputs   string
	Extra    []string
	MinCalls int

	// Training stops after Epochs, or once Patience of them have not improved on validation.
	// These, BatchSize and LearningRate are the architecture's own where they are 0.
	Epochs, Patience int
	BatchSize        int
	LearningRate     float64
	// Search, above 1, is how many trainings to choose among: the first as set here, and
	// the rest with random rates, batch sizes and sizes around those. The best on validation is kept.
	Search int
	// MinGroups is how many distinct groups a token must occur in to enter the vocabulary.
	// It keeps people's names out of the bundle.
	MinGroups int
	// MinSources is how many sources a token must occur in, unless fraud has it in MinGroups
	// groups. Where a source is one person's inbox, 2 keeps out their friends' names too.
	MinSources int

	// FalseAlarms is the most of the normal validation rows that Review may take.
	FalseAlarms float64
	// Review, unless it is 0, is the threshold itself, as found on traffic that is harder than the validation rows.
	Review float64
	// Block, unless it is 0, is that threshold itself. Give it only where false blocks were measured on real traffic.
	Block float64
	// PromoWeight, from 0 to 1, is how far a likeness to promotion speaks against fraud. See [models.Calibration].
	PromoWeight float64
	// AllowBlock states that the normal rows are real traffic. The model then gets a
	// Block threshold, if there are enough of them to measure false blocks on.
	AllowBlock bool
}

// The ways to learn word vectors from the rows themselves.
const (
	Word2Vec = "word2vec"
	FastText = "fasttext"
)

// Defaults returns the settings that suit most data, for a language and modality.
func Defaults(key registry.Key) Settings {
	return Settings{
		Key: key, Seed: 1, PromoWeight: 1,
		MinGroups: 3, MinSources: 1, FalseAlarms: 0.01,
	}
}

// Options is the Settings, and what goes with one run.
type Options struct {
	Settings
	// Validation, if there is any, takes the place of the rows that would be held out.
	Validation []dataset.Row
	// Teacher, if set, is a model whose scores are learned beside the labels. Its classes become the student's.
	Teacher *models.Model
	// Name defaults to the key, such as "en-sms", and Version to a digest of the weights.
	Name, Version string
	// Experimental marks a model whose data is too thin to rely on.
	Experimental bool
	// Checkpoint is a file that is rewritten after each epoch. If it is there at the start,
	// training resumes from it, to the same result. Remove it once the model is saved.
	Checkpoint string
	// Progress, if set, is called on the goroutine that called Train.
	Progress func(Progress)

	bert *bert.Checkpoint
}

// Progress is how far one stage has come.
type Progress struct {
	// Stage is "teacher's scores", "word vectors", a "layer 1", or an epoch, such as "epoch 3".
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

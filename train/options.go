package train

import (
	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/bert"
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

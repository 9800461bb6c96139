package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/dialsieve/dialsieve/hub"
	"github.com/dialsieve/dialsieve/models/arch"
	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

// settingsFlags returns the flags that train and eval --arch share. They fill in s.
func settingsFlags(s *train.Settings) *pflag.FlagSet {
	*s = train.Defaults(registry.Key{Modality: registry.SMS})
	flags := pflag.NewFlagSet("settings", pflag.ContinueOnError)
	flags.StringVar((*string)(&s.Key.Modality), "modality", string(s.Key.Modality), "what the rows are: sms, call or cdr")
	flags.StringVar(&s.Architecture.Name, "arch", "", "the network's `NAME`: "+strings.Join(arch.Names(), ", ")+" (default: cnn-bigru, att-cnn-bilstm or cdr-dense, by modality)")
	flags.StringToIntVar((*map[string]int)(&s.Architecture.Sizes), "size", nil, "change the network's sizes, such as filters=64,units=32")
	flags.StringVar(&s.Tokenizer, "tokenizer", "", "the tokenizer's `NAME` (default: the language's)")
	flags.Func("dictionary", "`FILE` of Korean or Chinese words to keep whole, one a line", wordList(&s.Dictionary.Words, nil))
	flags.Func("stop-words", "`FILE` of more words to drop, one a line", wordList(&s.Dictionary.StopWords, nil))
	flags.StringVar(&s.Embeddings, "embeddings", "", "word2vec, fasttext, or a `FILE.vec` of published vectors (default: by language and architecture)")
	flags.BoolVar(&s.FreezeEmbeddings, "freeze-embeddings", false, "keep the word vectors as they start")
	flags.IntVar(&s.Buckets, "buckets", 0, "the number of fasttext's subword vectors (default 4096)")
	flags.StringVar(&s.BERT, "bert", "", "bert-charcnn's BERT: a pulled repository's `NAME`, or a folder (default "+hub.Multilingual+")")
	flags.IntVar(&s.TunedLayers, "tune-layers", 0, "train only the top `N` of BERT's layers (default: all, and its embeddings)")
	flags.StringVar(&s.Inputs, "inputs", "", "what a cdr model reads: behaviour or paper (default: the architecture's)")
	flags.StringSliceVar(&s.Extra, "extra", nil, "more columns of a table of profiles for a cdr model to read")
	flags.IntVar(&s.MinCalls, "min-calls", 0, "the fewest calls that a cdr model judges (default 5)")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "seed for every random choice")
	flags.IntVar(&s.Epochs, "epochs", 0, "the most passes over the rows (default: the architecture's, mostly 30)")
	flags.IntVar(&s.Patience, "patience", 0, "stop after this many epochs without improvement (default: the architecture's, mostly 6)")
	flags.IntVar(&s.BatchSize, "batch", 0, "rows in a step (default: the architecture's, mostly 32)")
	flags.Float64Var(&s.LearningRate, "rate", 0, "Adam's learning rate (default: the architecture's)")
	flags.IntVar(&s.MinGroups, "min-groups", s.MinGroups, "keep only tokens that occur in this many distinct groups of rows")
	flags.IntVar(&s.MinSources, "min-sources", s.MinSources, "keep only tokens that occur in this many sources, or in fraud")
	flags.Float64Var(&s.FalseAlarms, "false-alarms", s.FalseAlarms, "the most of the normal validation rows that may be flagged")
	flags.Float64Var(&s.Review, "review", 0, "the Review threshold, in place of one chosen by --false-alarms")
	flags.Float64Var(&s.Block, "block", 0, "the Block threshold, if you have measured its false blocks on real traffic")
	flags.Float64Var(&s.PromoWeight, "promo-weight", s.PromoWeight, "how far a likeness to promotion speaks against fraud, up to 1")
	flags.IntVar(&s.Search, "search", 0, "train `N` times, with random rates and sizes, and keep the best on validation")
	flags.BoolVar(&s.AllowBlock, "allow-block", false, "the normal rows are real traffic: give the model a Block threshold if there are enough")
	return flags
}

package main

import (
	"github.com/spf13/pflag"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/train"
)

// settingsFlags returns the flags that train and eval --arch share. They fill in s.
func settingsFlags(s *train.Settings) *pflag.FlagSet {
	*s = train.Defaults(registry.Key{Modality: registry.SMS})
	flags := pflag.NewFlagSet("settings", pflag.ContinueOnError)
	flags.StringVar((*string)(&s.Key.Modality), "modality", string(s.Key.Modality), "what the rows are: sms or call")
	flags.StringVar(&s.Architecture.Name, "arch", s.Architecture.Name, "the network's `NAME`")
	flags.StringToIntVar((*map[string]int)(&s.Architecture.Sizes), "size", nil, "change the network's sizes, such as filters=64,units=32")
	flags.StringVar(&s.Tokenizer, "tokenizer", "", "the tokenizer's `NAME` (default: the language's)")
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "seed for every random choice")
	flags.IntVar(&s.Epochs, "epochs", s.Epochs, "the most passes over the rows")
	flags.IntVar(&s.Patience, "patience", s.Patience, "stop after this many epochs without improvement")
	flags.IntVar(&s.BatchSize, "batch", s.BatchSize, "rows in a step")
	flags.Float64Var(&s.LearningRate, "rate", s.LearningRate, "Adam's learning rate")
	flags.IntVar(&s.MinGroups, "min-groups", s.MinGroups, "keep only tokens that occur in this many distinct groups of rows")
	flags.IntVar(&s.MinSources, "min-sources", s.MinSources, "keep only tokens that occur in this many sources, or in fraud")
	flags.Float64Var(&s.FalseAlarms, "false-alarms", s.FalseAlarms, "the most of the normal validation rows that may be flagged")
	flags.BoolVar(&s.AllowBlock, "allow-block", false, "the normal rows are real traffic: give the model a Block threshold if there are enough")
	return flags
}

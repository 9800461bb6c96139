package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

// openModel takes an embedded model's name, or else a bundle's folder.
func openModel(nameOrDir string) (*models.Model, error) {
	for _, key := range registry.Default.Keys() {
		if key.String() == nameOrDir {
			model, err := registry.Default.Model(key)
			bundle, _ := model.(*models.Model) // The command registers nothing else.
			return bundle, err
		}
	}
	if _, err := os.Stat(nameOrDir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a folder nor one of the embedded models %v", nameOrDir, registry.Default.Keys())
	}
	model, err := models.Open(os.DirFS(nameOrDir))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrDir, err)
	}
	return model, nil
}

// usualModels are those of models/all. The others judge only what --model or --lang sends them.
func usualModels() *registry.Registry {
	usual := new(registry.Registry)
	for _, key := range registry.Default.Keys() {
		if name := key.String(); name != "ko-sms" && name != "zh-sms" {
			usual.Register(key, func() (registry.Model, error) { return registry.Default.Model(key) })
		}
	}
	return usual
}

// modelFlags chooses what judges the input.
type modelFlags struct {
	model  string
	engine engineFlags
}

func (f *modelFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.model, "model", "", "an embedded model's `NAME`, or a bundle's folder")
	f.engine.add(cmd)
}

// detector returns one for a modality, and for a language if the key has one. The caller closes the engine.
func (f *modelFlags) detector(cmd *cobra.Command, key registry.Key) (_ *detector.Detector, err error) {
	if f.model != "" {
		model, err := openModel(f.model)
		if err != nil {
			return nil, err
		}
		return f.detectorOf(cmd, model, key)
	}
	if key.Language, err = registry.BaseLanguage(key.Language); err != nil {
		return nil, err
	}
	options, err := f.engine.start(false)
	if key.Language == "" {
		options = append(options, detector.WithRegistry(usualModels()))
	}
	d := detector.New(options...)
	if key.Language != "" && err == nil {
		err = d.Warm(cmd.Context(), key)
	}
	return d, err
}

// detectorOf returns one that has only this model.
func (f *modelFlags) detectorOf(cmd *cobra.Command, model *models.Model, key registry.Key) (*detector.Detector, error) {
	base, err := registry.BaseLanguage(key.Language)
	if err != nil {
		return nil, err
	}
	if own := model.Info().Key; key.Modality != own.Modality || (base != "" && base != own.Language) {
		return nil, fmt.Errorf("%s judges only %s", f.model, strings.TrimSuffix(string(own.Modality)+" in "+own.Language, " in "))
	}
	options, err := f.engine.start(model.NeedsEngine())
	if err != nil {
		return nil, err
	}
	d := detector.New(append(options, detector.WithModels(model))...)
	return d, d.Warm(cmd.Context())
}

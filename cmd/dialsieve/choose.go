package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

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

// modelFlags chooses what judges the input.
type modelFlags struct {
	model  string
	engine engineFlags
}

func (f *modelFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.model, "model", "", "an embedded model's `NAME`, or a bundle's folder")
	f.engine.add(cmd)
}

// detector returns one with its models loaded, and the modality to ask it about.
// An empty modality is the chosen model's own. The caller closes the engine.
func (f *modelFlags) detector(cmd *cobra.Command, modality registry.Modality, language string) (*detector.Detector, registry.Modality, error) {
	base, err := registry.BaseLanguage(language)
	if err != nil {
		return nil, "", err
	}
	if f.model == "" {
		options, err := f.engine.start(false)
		d := detector.New(options...)
		if base != "" && err == nil {
			err = d.Warm(cmd.Context(), registry.Key{Language: base, Modality: modality})
		}
		return d, modality, err
	}

	model, err := openModel(f.model)
	if err != nil {
		return nil, "", err
	}
	key := model.Info().Key
	if (modality != "" && modality != key.Modality) || (base != "" && base != key.Language) {
		return nil, "", fmt.Errorf("%s judges only %s in %s", f.model, key.Modality, key.Language)
	}
	only := new(registry.Registry)
	if err := only.Add(model); err != nil {
		return nil, "", err
	}
	options, err := f.engine.start(model.NeedsEngine())
	if err != nil {
		return nil, "", err
	}
	d := detector.New(append(options, detector.WithRegistry(only))...)
	return d, key.Modality, d.Warm(cmd.Context())
}

// Package dialsieve is an SDK that detects phone fraud. This package holds only the overview.
//
// To judge messages, calls and callers, import detector and the models that you need:
//
//	import (
//		"github.com/dialsieve/dialsieve/detector"
//		_ "github.com/dialsieve/dialsieve/models/all"
//	)
//
//	result, err := detector.DetectSMS(ctx, detector.SMS{Text: text})
//
// That needs no cgo, no download and no set-up call. Package features, and those below it, turn call
// records into callers' profiles. The other packages are for models of your own:
//
//   - registry maps a language and modality to a model.
//   - models opens, loads and saves model bundles.
//   - dataset reads labelled files, train learns from them, and evaluate measures the result.
//   - export writes a model as ONNX, and session runs models in ONNX Runtime.
//   - hub fetches a pretrained BERT to fine-tune.
//   - tokenize turns text into the tokens that models read.
//
// For your tests, detector/detectortest has a fake model and golden fixtures, and registry/registrytest checks plugins.
package dialsieve

// Package cdr registers the model for callers' profiles. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/cdr"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package cdr

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Modality: registry.CDR}, files, "bundle") }

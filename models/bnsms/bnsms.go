// Package bnsms registers the model for Bangla text messages. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/bnsms"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package bnsms

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "bn", Modality: registry.SMS}, files, "bundle") }

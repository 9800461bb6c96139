// Package ensms registers the model for English text messages. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/ensms"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package ensms

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "en", Modality: registry.SMS}, files, "bundle") }

// Package kosms registers the experimental model for Korean text messages. It is not part
// of models/all, because it flags too many genuine notices. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/kosms"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package kosms

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "ko", Modality: registry.SMS}, files, "bundle") }

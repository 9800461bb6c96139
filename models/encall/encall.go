// Package encall registers the experimental model for English calls. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/encall"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package encall

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "en", Modality: registry.Call}, files, "bundle") }

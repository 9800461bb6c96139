// Package zhsms registers the experimental model for Chinese text messages. It is not part
// of models/all, because it flags too many genuine notices. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/zhsms"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package zhsms

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
	_ "github.com/dialsieve/dialsieve/tokenize/hanzi" // its tokeniser
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "zh", Modality: registry.SMS}, files, "bundle") }

// Package zhcall registers the model for Chinese calls, and its tokeniser. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/zhcall"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package zhcall

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
	_ "github.com/dialsieve/dialsieve/tokenize/hanzi" // its tokeniser
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "zh", Modality: registry.Call}, files, "bundle") }

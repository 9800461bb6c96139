// Package kocall registers the model for Korean calls, and its tokeniser. Import it for that effect:
//
//	import _ "github.com/dialsieve/dialsieve/models/kocall"
//
// bundle/MODEL_CARD.md gives its data, errors and limits.
package kocall

import (
	"embed"

	"github.com/dialsieve/dialsieve/models"
	"github.com/dialsieve/dialsieve/registry"
)

//go:embed bundle
var files embed.FS

func init() { models.Register(registry.Key{Language: "ko", Modality: registry.Call}, files, "bundle") }

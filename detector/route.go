package detector

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/language"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// usualLanguage is the language of Latin script.
const usualLanguage = "en"

// suggestedLanguage is named in the error where there is no model at all, nor any text to go by.
var suggestedLanguage = map[registry.Modality]string{registry.SMS: usualLanguage, registry.Call: "ko"}

// route returns the key of the model to use, or else the reason why the input is Unknown.
func (d *Detector) route(req request) (registry.Key, Reason, error) {
	key := registry.Key{Language: req.language, Modality: req.modality}
	if req.language != "" && d.registry.Has(key) {
		return key, "", nil
	}
	var err error
	if key.Language, err = registry.BaseLanguage(req.language); err != nil {
		return key, "", fmt.Errorf("%w: %w", ErrNoModel, err)
	}
	if key.Language != "" {
		return key, "", nil
	}

	written := mainScript(req.text)
	if written != nil {
		if key.Language = written.usualLanguage; d.registry.Has(key) {
			return key, "", nil
		}
	}
	keys := slices.DeleteFunc(d.registry.Keys(), func(k registry.Key) bool { return k.Modality != req.modality })
	switch {
	case len(keys) == 0:
		key.Language = cmp.Or(key.Language, suggestedLanguage[req.modality])
		return key, "", nil // Looking it up gives the error that says what to import.
	case tokenize.Blank(req.text):
		return key, ReasonBlank, nil
	case written == nil:
		return key, ReasonTooLittle, nil
	}

	keys = slices.DeleteFunc(keys, func(k registry.Key) bool {
		code, _ := language.Make(k.Language).Script()
		return code.String() != written.code
	})
	switch len(keys) {
	case 0:
		return key, ReasonUnsupportedLanguage, nil
	case 1:
		return keys[0], "", nil
	}
	return key, ReasonAmbiguousLanguage, nil
}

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

// errand is text, and the key of its model or else the reason why it has none.
type errand struct {
	text string
	key  registry.Key
	why  Reason
}

// route returns who reads the whole text and, if it mixes languages, who reads each one's sentences.
func (d *Detector) route(req request) (whole errand, parts []errand, err error) {
	whole = errand{text: req.text, key: registry.Key{Language: req.language, Modality: req.modality}}
	if req.language != "" && d.registry.Has(whole.key) {
		return whole, nil, nil
	}
	if whole.key.Language, err = registry.BaseLanguage(req.language); err != nil {
		return whole, nil, fmt.Errorf("%w: %w", ErrNoModel, err)
	}
	if whole.key.Language != "" {
		return whole, nil, nil
	}
	main, passages := passagesOf(req.text)
	for _, p := range passages {
		if part := d.errandFor(p, req.modality); part.why == "" {
			parts = append(parts, part)
		}
	}
	return d.errandFor(passage{main, req.text}, req.modality), parts, nil
}

func (d *Detector) errandFor(p passage, modality registry.Modality) errand {
	e := errand{text: p.text, key: registry.Key{Modality: modality}}
	if p.script != nil {
		if e.key.Language = p.script.usualLanguage; d.registry.Has(e.key) {
			return e
		}
	}
	keys := slices.DeleteFunc(d.registry.Keys(), func(k registry.Key) bool { return k.Modality != modality })
	if len(keys) == 0 {
		e.key.Language = cmp.Or(e.key.Language, usualLanguage)
		return e // Looking it up gives the error that says what to import.
	}
	keys = slices.DeleteFunc(keys, func(k registry.Key) bool {
		code, _ := language.Make(k.Language).Script()
		return p.script == nil || code.String() != p.script.code
	})
	switch hasEnglish := d.registry.Has(registry.Key{Language: usualLanguage, Modality: modality}); {
	case tokenize.Blank(p.text):
		e.why = ReasonBlank
	case p.script == nil:
		e.why = ReasonTooLittle
	case len(keys) > 1:
		e.why = ReasonAmbiguousLanguage
	case len(keys) == 0, p.script == &scripts[foreignLatin] && hasEnglish:
		e.why = ReasonUnsupportedLanguage
	default:
		e.key = keys[0]
	}
	return e
}

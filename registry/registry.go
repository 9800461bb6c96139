// Package registry maps a language and a modality to the model that judges them.
//
// Importing a model's package, such as models/ensms, adds it to [Default].
package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/text/language"
)

// ErrNoModel means that nothing is registered for the language or modality asked for.
var ErrNoModel = errors.New("no model")

// Default is the registry that model packages add themselves to.
var Default = new(Registry)

// Registry is a set of models, safe for concurrent use. The zero value is empty.
type Registry struct {
	writing sync.Mutex
	current atomic.Pointer[contents]
}

// contents never changes, so lookups take no lock.
type contents struct {
	loaders map[Key]func() (Model, error)
	keys    []Key
}

func (r *Registry) contents() *contents {
	if c := r.current.Load(); c != nil {
		return c
	}
	return &contents{}
}

// Register sets the model for a key, in place of any before it. It costs nothing:
// load runs once, when the model is first asked for.
func (r *Registry) Register(key Key, load func() (Model, error)) {
	r.writing.Lock()
	defer r.writing.Unlock()
	loaders := map[Key]func() (Model, error){}
	maps.Copy(loaders, r.contents().loaders)
	loaders[key] = sync.OnceValues(func() (Model, error) {
		model, err := load()
		if err == nil {
			err = check(model.Info(), key)
		}
		if err != nil {
			return nil, fmt.Errorf("loading %s: %w", key, err)
		}
		return model, nil
	})
	byName := func(a, b Key) int { return cmp.Compare(a.String(), b.String()) }
	r.current.Store(&contents{loaders, slices.SortedFunc(maps.Keys(loaders), byName)})
}

// Add registers a model that is already loaded, under its own key.
func (r *Registry) Add(model Model) error {
	info := model.Info()
	if err := check(info, info.Key); err != nil {
		return err
	}
	r.Register(info.Key, func() (Model, error) { return model, nil })
	return nil
}

func check(info Info, key Key) error {
	if info.Key != key {
		return fmt.Errorf("the model is for %s", info.Key)
	}
	return info.Check()
}

// Check reports whether a model with this description can be registered.
func (i Info) Check() error {
	if i.Thresholds == (Thresholds{}) {
		return errors.New("the model has no thresholds: only one that tells fraud from normal can be registered")
	}
	return cmp.Or(i.Key.Check(), i.Thresholds.Check())
}

// Check reports whether a model can have this key.
func (k Key) Check() error {
	if k.Modality == CDR {
		if k.Language != "" {
			return fmt.Errorf("the model's language is %q: call records have none", k.Language)
		}
		return nil
	}
	if base, err := BaseLanguage(k.Language); err != nil || base == "" || base != k.Language {
		return fmt.Errorf("the model's language is %q: it must be a base language, such as \"en\"", k.Language)
	}
	if k.Modality != SMS && k.Modality != Call {
		return fmt.Errorf("the model's modality is %q: it must be %s, %s or %s", k.Modality, SMS, Call, CDR)
	}
	return nil
}

// BaseLanguage returns the language of a BCP 47 tag: "en" for "en-GB". It returns ""
// for a tag that names none, such as "" or "und".
func BaseLanguage(tag string) (string, error) {
	if tag == "" {
		return "", nil
	}
	parsed, err := language.Parse(tag)
	if err != nil {
		return "", fmt.Errorf("%.40q is not a language tag such as \"en\" or \"en-GB\"", tag)
	}
	if base, confidence := parsed.Base(); confidence == language.Exact {
		return base.String(), nil
	}
	return "", nil
}

// Keys lists what is registered, in order.
func (r *Registry) Keys() []Key { return slices.Clone(r.contents().keys) }

// Has reports whether a model is registered for the key, without loading it.
func (r *Registry) Has(key Key) bool { return r.contents().loaders[key] != nil }

// Model returns the model for a key, loading it if this is its first use.
func (r *Registry) Model(key Key) (Model, error) {
	if load := r.contents().loaders[key]; load != nil {
		return load()
	}
	if slices.Contains(embedded, key.String()) {
		return nil, fmt.Errorf("%w for %s: import _ \"github.com/dialsieve/dialsieve/models/%s\"", ErrNoModel, key, key.Language+string(key.Modality))
	}
	return nil, fmt.Errorf("%w for %s: train one with \"dialsieve train --modality %s --lang %s\" and add it to the registry",
		ErrNoModel, key, key.Modality, key.Language)
}

// embedded lets an error name the package to import.
var embedded = []string{"bn-sms", "cdr", "en-call", "en-sms", "ko-call", "ko-sms", "zh-call", "zh-sms"}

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
	entries map[Key]entry
	keys    []Key
}

type entry struct {
	load func() (Model, error)
	// added is set for a model that came by Add, and earlier is the one that it replaced.
	added   Model
	earlier *entry
}

// same reports whether two models have one description and, if they can tell, the same weights.
func same(a, b Model) bool {
	checksum := func(model Model) string {
		var build Build
		if tracer, ok := model.(Tracer); ok {
			build, _ = tracer.Build() // Without it, the description decides.
		}
		return build.Checksum
	}
	return a != nil && a.Info() == b.Info() && checksum(a) == checksum(b)
}

func (r *Registry) contents() *contents {
	if c := r.current.Load(); c != nil {
		return c
	}
	return &contents{}
}

// change publishes all of an edit at once or, if it fails, none.
func (r *Registry) change(edit func(entries map[Key]entry) error) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	entries := map[Key]entry{}
	maps.Copy(entries, r.contents().entries)
	if err := edit(entries); err != nil {
		return err
	}
	byName := func(a, b Key) int { return cmp.Compare(a.String(), b.String()) }
	r.current.Store(&contents{entries, slices.SortedFunc(maps.Keys(entries), byName)})
	return nil
}

// Register sets the model for a key, in place of any before it. It costs nothing:
// load runs once, when the model is first asked for.
func (r *Registry) Register(key Key, load func() (Model, error)) {
	checked := sync.OnceValues(func() (Model, error) {
		model, err := load()
		if err == nil {
			err = check(model)
		}
		if err == nil && model.Info().Key != key {
			err = fmt.Errorf("the model is for %s", model.Info().Key)
		}
		if err != nil {
			return nil, fmt.Errorf("loading %s: %w", key, err)
		}
		return model, nil
	})
	_ = r.change(func(entries map[Key]entry) error {
		entries[key] = entry{load: checked}
		return nil
	})
}

// Add registers models that are already loaded, each under its own key and in place of any there. They all
// take effect at once or, with an error, none does. Work that has begun ends on the model that it began with.
func (r *Registry) Add(models ...Model) error {
	return r.change(func(entries map[Key]entry) error {
		for i, model := range models {
			if err := check(model); err != nil {
				return err
			}
			key, e := model.Info().Key, entry{load: func() (Model, error) { return model, nil }, added: model}
			if slices.ContainsFunc(models[:i], func(other Model) bool { return other.Info().Key == key }) {
				return fmt.Errorf("two of the models are for %s", key)
			}
			switch old, replaces := entries[key]; {
			case same(old.added, model):
				e.earlier = old.earlier // Loading a folder again must not lose the way back.
			case replaces:
				e.earlier = &entry{load: old.load, added: old.added}
			}
			entries[key] = e
		}
		return nil
	})
}

// Rollback goes back to the model that Add replaced for a key. Only that one is kept, so it goes back one version.
func (r *Registry) Rollback(key Key) error {
	return r.change(func(entries map[Key]entry) error {
		earlier := entries[key].earlier
		if earlier == nil {
			return fmt.Errorf("there is no earlier model for %s", key)
		}
		_, err := earlier.load()
		entries[key] = *earlier
		return err
	})
}

func check(model Model) error {
	if model == nil {
		return errors.New("the model is nil")
	}
	return model.Info().Check()
}

// Clone returns a registry with the same models, which later changes to either do not reach. It copies none of them.
func (r *Registry) Clone() *Registry {
	clone := new(Registry)
	clone.current.Store(r.current.Load())
	return clone
}

// Keys lists what is registered, in order.
func (r *Registry) Keys() []Key { return slices.Clone(r.contents().keys) }

// Has reports whether a model is registered for the key, without loading it.
func (r *Registry) Has(key Key) bool { return r.contents().entries[key].load != nil }

// Model returns the model for a key, loading it if this is its first use.
func (r *Registry) Model(key Key) (Model, error) {
	if load := r.contents().entries[key].load; load != nil {
		return load()
	}
	if slices.Contains(embedded, key.String()) {
		return nil, fmt.Errorf("%w for %s: import _ \"github.com/dialsieve/dialsieve/models/%s\"", ErrNoModel, key, key.Language+string(key.Modality))
	}
	return nil, fmt.Errorf("%w for %s: train one with \"dialsieve train --modality %s --lang %s\" and give its folder to models.Load",
		ErrNoModel, key, key.Modality, key.Language)
}

// embedded lets an error name the package to import.
var embedded = []string{"bn-sms", "cdr", "en-call", "en-sms", "ko-call", "ko-sms", "zh-call", "zh-sms"}

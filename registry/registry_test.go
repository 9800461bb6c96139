package registry

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type named Info

func (n named) Info() Info { return Info(n) }

func (named) Score(context.Context, Input) (Probabilities, error) {
	return Probabilities{Normal: 1}, nil
}

func model(name string, key Key) named {
	return named{Name: name, Key: key, Thresholds: Thresholds{Review: 0.5}}
}

var spanish = Key{"es", SMS}

func TestAModelLoadsOnceAtFirstUse(t *testing.T) {
	var r Registry
	loads := 0
	r.Register(spanish, func() (Model, error) { loads++; return model("first", spanish), nil })
	assert.True(t, r.Has(spanish))
	assert.Zero(t, loads)

	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			_, err := r.Model(spanish)
			assert.NoError(t, err)
		})
	}
	callers.Wait()
	assert.Equal(t, 1, loads)
}

func TestAddReplacesAndKeysAreSorted(t *testing.T) {
	var r Registry
	for _, m := range []named{model("first", spanish), model("other", Key{"de", Call}), model("second", spanish)} {
		require.NoError(t, r.Add(m))
	}
	got, err := r.Model(spanish)
	require.NoError(t, err)
	assert.Equal(t, "second", got.Info().Name)
	assert.Equal(t, []Key{{"de", Call}, spanish}, r.Keys())
}

func TestErrorsSayWhatToDo(t *testing.T) {
	var r Registry
	_, err := r.Model(Key{"en", SMS})
	assert.ErrorIs(t, err, ErrNoModel)
	assert.ErrorContains(t, err, "models/ensms")
	_, err = r.Model(spanish)
	assert.ErrorContains(t, err, "dialsieve train --modality sms --lang es")

	broken := errors.New("broken")
	r.Register(spanish, func() (Model, error) { return nil, broken })
	_, err = r.Model(spanish)
	assert.ErrorIs(t, err, broken)
	r.Register(spanish, func() (Model, error) { return model("german", Key{"de", SMS}), nil })
	_, err = r.Model(spanish)
	assert.ErrorContains(t, err, "is for de-sms")

	assert.ErrorContains(t, r.Add(model("regional", Key{"es-MX", SMS})), "base language")
	assert.ErrorContains(t, r.Add(model("fax", Key{"es", "fax"})), "modality")
	assert.ErrorContains(t, r.Add(named{Key: spanish}), "thresholds")
}

func TestBaseLanguage(t *testing.T) {
	for tag, want := range map[string]string{"en": "en", "EN-gb": "en", "en_US": "en", "zh-Hant-TW": "zh", "eng": "en", "": "", "und": "", "und-Latn": ""} {
		got, err := BaseLanguage(tag)
		require.NoError(t, err, tag)
		assert.Equal(t, want, got, tag)
	}
	_, err := BaseLanguage("English")
	assert.ErrorContains(t, err, "not a language tag")
}

func serving(t *testing.T, r *Registry) string {
	m, err := r.Model(spanish)
	require.NoError(t, err)
	return m.Info().Name
}

func TestRollbackGoesBackOneVersion(t *testing.T) {
	var r Registry
	require.NoError(t, r.Add(model("first", spanish)))
	assert.ErrorContains(t, r.Rollback(spanish), "no earlier model")
	require.NoError(t, r.Add(model("second", spanish)))
	before := r.Clone()
	for range 2 {
		require.NoError(t, r.Add(model("third", spanish)))
	}
	assert.Equal(t, "second", serving(t, before))
	assert.Equal(t, "third", serving(t, &r))
	require.NoError(t, r.Rollback(spanish))
	assert.ErrorContains(t, r.Rollback(spanish), "no earlier model")
	assert.Equal(t, "second", serving(t, &r))
}

func TestAFailedChangeChangesNothing(t *testing.T) {
	var r Registry
	r.Register(spanish, func() (Model, error) { return nil, errors.New("broken") })
	require.NoError(t, r.Add(model("good", spanish)))
	assert.ErrorContains(t, r.Rollback(spanish), "broken")
	assert.ErrorContains(t, r.Add(model("a", spanish), model("b", spanish)), "two of the models are for es-sms")
	assert.ErrorContains(t, r.Add(model("a", spanish), nil), "nil")
	assert.Equal(t, "good", serving(t, &r))
}

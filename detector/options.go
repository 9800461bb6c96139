package detector

import (
	"errors"
	"fmt"

	"github.com/dialsieve/dialsieve/registry"
)

// Option configures a [Detector]. If one is invalid, every method of the Detector
// returns the error, so call [Detector.Warm] at start-up to learn of it then.
type Option func(*Detector) error

// WithRegistry looks models up in r, in place of [registry.Default].
func WithRegistry(r *registry.Registry) Option {
	return func(d *Detector) error {
		if r == nil {
			return errors.New("WithRegistry: the registry is nil")
		}
		d.registry = r
		return nil
	}
}

// WithModels gives the Detector these models and no others.
func WithModels(models ...registry.Model) Option {
	return func(d *Detector) error {
		d.registry = new(registry.Registry)
		return d.registry.Add(models...)
	}
}

// WithEngine runs the models on an engine, such as a session.Pool, in place of the native one.
// Detectors may share it. Closing it is up to the caller.
func WithEngine(e registry.Engine) Option {
	return func(d *Detector) error {
		if e == nil {
			return errors.New("WithEngine: the engine is nil")
		}
		d.engine = e
		return nil
	}
}

// WithThresholds replaces the thresholds of the model for a key.
func WithThresholds(key registry.Key, t registry.Thresholds) Option {
	return func(d *Detector) error {
		d.thresholds[key] = t
		return registry.Info{Key: key, Thresholds: t}.Check()
	}
}

// WithMaxAction caps the action, for a trial on live traffic. Labels and scores stay as they are.
func WithMaxAction(hardest Action) Option {
	return func(d *Detector) error {
		if hardest != Allow && hardest != Review && hardest != Block {
			return fmt.Errorf("WithMaxAction: %q is not allow, review or block", hardest)
		}
		d.maxAction = hardest
		return nil
	}
}

func (d *Detector) capped(r Result) Result {
	if r.Action != Allow && r.Action != d.maxAction && d.maxAction != Block {
		r.Action, r.Reasons = d.maxAction, append(r.Reasons, ReasonCapped)
	}
	return r
}

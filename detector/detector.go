// Package detector tells whether a text message or a phone call is a scam.
//
// Import the models that you need, such as models/all, and call [DetectSMS]. Everything
// here is safe for concurrent use. Nothing logs, touches the network or keeps the text.
package detector

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"
	"unique"

	"github.com/dialsieve/dialsieve/registry"
	"github.com/dialsieve/dialsieve/tokenize"
)

// Detector judges input with a registry and options of its own. Detectors share
// their models' weights, so one for each tenant is cheap.
type Detector struct {
	registry   *registry.Registry
	engine     registry.Engine
	thresholds map[registry.Key]registry.Thresholds
	maxAction  Action
	lists      lists
	hooks      []func(Event)
	invalid    error
}

// New returns a Detector. Without options it is the one behind the package's functions.
func New(options ...Option) *Detector {
	d := &Detector{registry: registry.Default, thresholds: map[registry.Key]registry.Thresholds{}, maxAction: Block}
	for _, option := range options {
		d.invalid = errors.Join(d.invalid, option(d))
	}
	return d
}

var standard = New()

// Detect judges an [SMS] or a [Call] with the default registry.
func Detect(ctx context.Context, in Input) (Result, error) { return standard.Detect(ctx, in) }

// DetectSMS judges a text message with the default registry.
func DetectSMS(ctx context.Context, m SMS) (Result, error) { return standard.DetectSMS(ctx, m) }

// DetectCall judges a call with the default registry.
func DetectCall(ctx context.Context, c Call) (Result, error) { return standard.DetectCall(ctx, c) }

// Warm loads models of the default registry. See [Detector.Warm].
func Warm(ctx context.Context, keys ...registry.Key) error { return standard.Warm(ctx, keys...) }

// Detect judges an [SMS] or a [Call].
func (d *Detector) Detect(ctx context.Context, in Input) (Result, error) {
	if isNil(in) {
		return Result{}, errNilInput
	}
	return in.judge(ctx, d)
}

// DetectSMS judges a text message.
func (d *Detector) DetectSMS(ctx context.Context, m SMS) (Result, error) {
	return d.observed(Event{Modality: registry.SMS}, func() (Result, error) { return d.detectSMS(ctx, m) })
}

func (d *Detector) detectSMS(ctx context.Context, m SMS) (Result, error) {
	bySender, listed := d.lists.senders.verdict(m.Sender, m.SenderVerified)
	if listed && bySender.Action == Block && d.invalid == nil {
		return d.capped(bySender), nil // No text gets such a sender through, not even one that would fail.
	}
	req := request{registry.SMS, m.Text, m.Language}
	if err := d.admit(ctx, req, MaxMessageBytes); err != nil {
		return Result{}, err
	}
	blocked, allowed := d.lists.checkLinks(&req.text)
	if blocked {
		return d.capped(blockedBy(ReasonBlockedDomain)), nil
	}
	if listed {
		return bySender, nil
	}
	r, err := d.judgeMessage(ctx, req)
	if allowed && err == nil {
		r.Reasons = append(r.Reasons, ReasonAllowedDomain)
	}
	return r, err
}

// judgeMessage lets the main language's model read it all. Each language's sentences are
// also judged by themselves, so that foreign text can neither hide fraud nor be hidden.
func (d *Detector) judgeMessage(ctx context.Context, req request) (Result, error) {
	whole, parts, err := d.route(req)
	if err != nil {
		return Result{}, err
	}
	r, err := d.run(ctx, whole)
	for i := 0; i < len(parts) && err == nil; i++ {
		var part Result
		if part, err = d.run(ctx, parts[i]); part.Label == Fraud {
			r = worse(r, part)
		}
	}
	if err != nil {
		return Result{}, err
	}
	return r, nil
}

func (d *Detector) run(ctx context.Context, e errand) (Result, error) {
	if e.why != "" {
		return unknown(e.why), nil
	}
	model, err := d.Model(ctx, e.key)
	if err != nil {
		return Result{}, err
	}
	if tokenize.Blank(e.text) {
		return unknown(ReasonBlank), nil
	}
	p, err := model.Score(ctx, registry.Input{Text: e.text})
	return d.result(model.Info(), p, err)
}

// DetectCall judges a call. It is a live call that is fed once. Of a transcript and a profile, the worse verdict stands.
func (d *Detector) DetectCall(ctx context.Context, c Call) (Result, error) {
	e := Event{Modality: registry.Call}
	if c.Profile != nil && c.Transcript == "" {
		e.Modality = registry.CDR
	}
	return d.observed(e, func() (Result, error) { return d.detectCall(ctx, c) })
}

func (d *Detector) detectCall(ctx context.Context, c Call) (Result, error) {
	if r, listed := d.listedCaller(c); listed {
		return r, nil
	}
	caller, err := d.judgeCaller(ctx, c.Profile)
	if err != nil || (c.Profile != nil && c.Transcript == "") {
		return caller, err
	}
	t, err := d.newTranscript(ctx, c)
	if err != nil {
		return Result{}, err
	}
	spoken, err := t.verdict(ctx)
	if err != nil {
		return Result{}, err
	}
	return withCaller(spoken, caller), nil
}

// Warm loads the models for the given keys, or all that are registered, so that the
// first input does not wait for them and a damaged one is found at start-up.
func (d *Detector) Warm(ctx context.Context, keys ...registry.Key) error {
	if len(keys) == 0 {
		keys = d.registry.Keys()
	}
	if len(keys) == 0 {
		keys = []registry.Key{{Language: usualLanguage, Modality: registry.SMS}} // Its error says what to import.
	}
	for _, key := range keys {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := d.Model(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// frozen returns a Detector that keeps today's models, whatever is swapped later.
func (d *Detector) frozen() *Detector {
	other := *d
	other.registry = d.registry.Clone()
	return &other
}

// Model returns the one that serves a key now, as the Detector's engine runs it.
func (d *Detector) Model(ctx context.Context, key registry.Key) (registry.Model, error) {
	if d.invalid != nil {
		return nil, d.invalid
	}
	model, err := d.registry.Model(key)
	if err == nil && d.engine != nil {
		model, err = d.engine.Load(ctx, model)
	}
	if user, ok := model.(registry.EngineUser); ok && err == nil && user.NeedsEngine() {
		return nil, fmt.Errorf("%s: %w", key, ErrNeedsEngine)
	}
	return model, err
}

// admit refuses input before any work is done on it.
func (d *Detector) admit(ctx context.Context, req request, limit int) error {
	switch {
	case d.invalid != nil:
		return d.invalid
	case len(req.text) > limit:
		return fmt.Errorf("%w: %d bytes, and the limit for %s is %d", ErrTooLong, len(req.text), req.modality, limit)
	case !utf8.ValidString(req.text):
		return fmt.Errorf("%w: decode it from its character set first", ErrInvalidText)
	}
	return ctx.Err()
}

// result turns a model's answer into a verdict.
func (d *Detector) result(info registry.Info, p registry.Probabilities, err error) (Result, error) {
	if errors.Is(err, registry.ErrTooLittle) {
		return unknown(ReasonTooLittle), nil
	}
	if err != nil {
		return Result{}, err
	}
	if !(p.Fraud >= 0 && p.Fraud <= 1) {
		return Result{}, fmt.Errorf("model %s gave %v as the probability of fraud", info.Name, p.Fraud)
	}
	thresholds, ok := d.thresholds[info.Key]
	if !ok {
		thresholds = info.Thresholds
	}
	r := verdict(p, thresholds)
	r.Language, r.Model = info.Language, unique.Make(info.Name+"@"+info.Version).Value() // This spares an allocation.
	return d.capped(r), nil
}

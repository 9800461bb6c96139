package detector

import (
	"context"
	"sync"
	"time"

	"github.com/dialsieve/dialsieve/registry"
)

// LiveCall judges a call while it happens. Its memory is bounded, and an update's cost does not grow
// with the call. It keeps the models that it started with. An update that returns an error changes nothing.
// It is safe for concurrent use.
type LiveCall struct {
	mutex    sync.Mutex
	detector *Detector
	// spent is the time that judging has taken.
	spent time.Duration
	final transcript
	// latest is the verdict on the text so far, and last the update that told of it.
	latest Result
	last   Update
	closed bool
	// caller is the verdict on any profile.
	caller Result
	// listed means that a list has decided, so the text is not read.
	listed bool
}

// Honest calls and scams open alike, so within a call's first characters only a
// near certainty is called fraud. What follows will soon tell.
const (
	openingCharacters = 200
	openingCertainty  = 0.9
)

// patient returns the verdict on a call that may yet go on.
func (t transcript) patient(r Result) Result {
	if r.Label == Fraud && r.Score < openingCertainty && t.characters < openingCharacters {
		return unknown(ReasonTooLittle)
	}
	return r
}

// Update is how a live call stands.
type Update struct {
	// Current is what DetectCall gives for the final text and the interim text after it. Within
	// the first 200 characters, and before Close, Fraud with a score under 0.9 is Unknown instead.
	Current Result `json:"current"`
	// Peak is the worst that Current has been.
	Peak Result `json:"peak"`
	// Alert is true once in a call: in the update where the label first is Fraud.
	Alert bool `json:"alert"`
}

// StartCall starts a live call with the default registry.
func StartCall(ctx context.Context, c Call) (*LiveCall, error) { return standard.StartCall(ctx, c) }

// StartCall starts a live call. Any Transcript is its first final text, and the first update reports on it.
func (d *Detector) StartCall(ctx context.Context, c Call) (*LiveCall, error) {
	start := time.Now()
	call, err := d.startCall(ctx, c)
	if err != nil {
		d.tell(Event{Modality: registry.Call, Failed: true, Live: true, Elapsed: time.Since(start)})
		return nil, err
	}
	call.detector, call.spent = d, time.Since(start)
	return call, nil
}

func (d *Detector) startCall(ctx context.Context, c Call) (*LiveCall, error) {
	if r, listed := d.listedCaller(c); listed {
		return &LiveCall{listed: true, caller: r, latest: unknown(ReasonBlank), last: Update{Current: r, Peak: unknown(ReasonBlank)}}, nil
	}
	caller, err := d.judgeCaller(ctx, c.Profile)
	if err != nil {
		return nil, err
	}
	t, err := d.newTranscript(ctx, c)
	if err != nil {
		return nil, err
	}
	r, err := t.verdict(ctx)
	if err != nil {
		return nil, err
	}
	return &LiveCall{final: t, caller: caller, latest: r, last: Update{Current: withCaller(t.patient(r), caller), Peak: unknown(ReasonBlank)}}, nil
}

// Final appends text as it is, in place of any interim text. End it with a space or a line break if a word ends there.
func (c *LiveCall) Final(ctx context.Context, text string) (Update, error) {
	return c.update(ctx, text, true)
}

// Interim gives text that the recogniser may still change, in place of the interim text before it.
func (c *LiveCall) Interim(ctx context.Context, text string) (Update, error) {
	return c.update(ctx, text, false)
}

func (c *LiveCall) update(ctx context.Context, text string, final bool) (Update, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	start := time.Now()
	u, err := c.advance(ctx, text, final)
	e := Event{Modality: registry.Call, Result: u.Current, Failed: err != nil, Live: true, Elapsed: time.Since(start)}
	c.spent += e.Elapsed
	c.detector.tell(e)
	return u, err
}

func (c *LiveCall) advance(ctx context.Context, text string, final bool) (Update, error) {
	if c.closed {
		return Update{}, ErrCallClosed
	}
	if c.listed {
		c.last = c.last.next(withCaller(c.latest, c.caller))
		return c.last, nil
	}
	t, err := c.final.with(ctx, text)
	if err != nil {
		return Update{}, err
	}
	r, err := t.verdict(ctx)
	if err != nil {
		return Update{}, err
	}
	if final {
		c.final = t
	}
	c.latest, c.last = r, c.last.next(withCaller(t.patient(r), c.caller))
	return c.last, nil
}

func (u Update) next(current Result) Update {
	peak := worse(worse(current, u.Current), u.Peak)
	return Update{Current: current, Peak: peak, Alert: peak.Label == Fraud && u.Peak.Label != Fraud}
}

// Close lets go of the call's text and returns how it ended: DetectCall's verdict, with any interim
// text still counted. The alert may come here. It may be repeated.
func (c *LiveCall) Close() Update {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.last = c.last.next(withCaller(c.latest, c.caller)); !c.closed {
		c.detector.tell(Event{Modality: registry.Call, Result: c.last.Current, Elapsed: c.spent})
	}
	c.final, c.closed = transcript{}, true
	return c.last
}

package detector

import (
	"errors"
	"time"

	"github.com/dialsieve/dialsieve/registry"
)

// Event is a verdict, or a failure, as a hook sees it. It has nothing of the input: no text and no numbers.
type Event struct {
	// Modality is CDR for a profile without a transcript.
	Modality registry.Modality
	// Result is the zero value if Failed. Its Reasons must not be changed.
	Result
	Failed bool
	// Live marks an update of a live call. Its Close gives one event without the mark, with the time of all the updates.
	Live    bool
	Elapsed time.Duration
}

// WithHook calls hook for each verdict, on the goroutine that reached it, so it must be quick and safe for concurrent use.
func WithHook(hook func(Event)) Option {
	return func(d *Detector) error {
		if hook == nil {
			return errors.New("WithHook: the hook is nil")
		}
		d.hooks = append(d.hooks, hook)
		return nil
	}
}

// observed returns what judge does, and tells the hooks. Without any, it does not read the clock.
func (d *Detector) observed(e Event, judge func() (Result, error)) (Result, error) {
	if len(d.hooks) == 0 {
		return judge()
	}
	start := time.Now()
	r, err := judge()
	e.Result, e.Failed, e.Elapsed = r, err != nil, time.Since(start)
	d.tell(e)
	return r, err
}

func (d *Detector) tell(e Event) {
	for _, hook := range d.hooks {
		hook(e)
	}
}

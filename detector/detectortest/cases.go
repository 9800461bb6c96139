package detectortest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/features/tracker"
	"github.com/dialsieve/dialsieve/internal/wire"
	"github.com/dialsieve/dialsieve/registry"
)

const casesFile = "cases.json"

// caseSet is the file that a user writes.
type caseSet struct {
	versioned
	registry.Key
	Cases []testCase `json:"cases"`
}

type testCase struct {
	Name string `json:"name"`
	// Label is the truth, if it is known.
	Label detector.Label `json:"label"`
	Text  string         `json:"text"`
	// Language is what the host would pass.
	Language string `json:"language"`
	// From is the sender or caller.
	From     string `json:"from"`
	Verified bool   `json:"verified"`
	// Records give the profile of From, on the day of the first.
	Records []wire.Record `json:"records"`
}

func (s *caseSet) check() error {
	names := map[string]bool{"": true}
	for _, c := range s.Cases {
		switch {
		case names[c.Name]:
			return fmt.Errorf("the name %q is empty or repeated", c.Name)
		case !slices.Contains([]detector.Label{"", detector.Normal, detector.Promo, detector.Fraud, detector.Unknown}, c.Label):
			return fmt.Errorf("%q: the label %q is not normal, promo, fraud or unknown", c.Name, c.Label)
		case s.Modality == registry.CDR && (len(c.Records) == 0 || c.From == ""):
			return fmt.Errorf(`%q needs "from" and "records"`, c.Name)
		case s.Modality == registry.SMS && len(c.Records) > 0:
			return fmt.Errorf(`%q is a message, which has no "records"`, c.Name)
		}
		names[c.Name] = true
	}
	if len(s.Cases) == 0 {
		return errors.New("it has no cases")
	}
	return s.Check()
}

func (c *testCase) profile() (*features.Profile, error) {
	if len(c.Records) == 0 {
		return nil, nil
	}
	calls, err := tracker.New(tracker.Options{Directions: tracker.Both})
	records := make([]features.Record, len(c.Records))
	for i := 0; i < len(records) && err == nil; i++ {
		records[i], err = c.Records[i].Parse()
	}
	if err != nil {
		return nil, err
	}
	err = calls.Add(records...)
	p := calls.Profile(c.From, records[0].Start)
	return &p, err
}

// observation is all that became of one case.
type observation struct {
	*testCase
	profile *features.Profile
	// trace is nil for a model that is no Tracer.
	trace  *registry.Trace
	result detector.Result
}

func (c *testCase) observe(ctx context.Context, d *detector.Detector, model registry.Model) (o observation, err error) {
	o.testCase = c
	if o.profile, err = c.profile(); err != nil {
		return o, err
	}
	var in detector.Input = detector.Call{Transcript: c.Text, Language: c.Language, Caller: c.From, CallerVerified: c.Verified, Profile: o.profile}
	if model.Info().Modality == registry.SMS {
		in = detector.SMS{Text: c.Text, Language: c.Language, Sender: c.From, SenderVerified: c.Verified}
	}
	o.result, err = d.Detect(ctx, in)
	if tracer, ok := model.(registry.Tracer); ok && err == nil {
		o.trace = new(registry.Trace)
		*o.trace, err = tracer.Trace(registry.Input{Text: c.Text, Profile: o.profile})
	}
	return o, err
}

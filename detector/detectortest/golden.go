package detectortest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/internal/display"
	"github.com/dialsieve/dialsieve/registry"
)

// UpdateVariable is of the environment. Set to 1, it makes [Golden] write the goldens that are missing or differ.
const UpdateVariable = "DIALSIEVE_UPDATE_GOLDENS"

// Golden puts the cases in dir's cases.json through a Detector with these options, and compares each stage
// with its file in dir. It fails if a golden is missing or is of another model, and names each case's first stage that differs.
func Golden(t testing.TB, dir string, options ...detector.Option) {
	t.Helper()
	s, err := run(t.Context(), dir, detector.New(options...))
	var differences []string
	if err == nil {
		differences, err = s.compare()
	}
	update, _ := strconv.ParseBool(os.Getenv(UpdateVariable))
	switch {
	case err != nil:
		t.Errorf("%s", display.Line(err.Error()))
	case len(differences) == 0:
	case update:
		if err := s.write(); err != nil {
			t.Errorf("%v", err)
		}
		t.Logf("updated the goldens in %s", dir)
	default:
		for _, difference := range differences {
			t.Errorf("%s", difference)
		}
		t.Errorf("if that is meant, run the test with %s=1, and review the changes in %s", UpdateVariable, dir)
	}
}

// snapshot is what the goldens in a folder would be now.
type snapshot struct {
	dir   string
	names []string
	// files has one for each stage.
	files []goldenFile
}

func (s *snapshot) path(stage int) string { return filepath.Join(s.dir, stages[stage].name+".json") }

func run(ctx context.Context, dir string, d *detector.Detector) (*snapshot, error) {
	path := filepath.Join(dir, casesFile)
	set, err := read[caseSet](path)
	if err != nil {
		return nil, err
	}
	if err := set.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	model, err := d.Model(ctx, set.Key)
	if err != nil {
		return nil, err
	}
	from := origin{Model: model.Info().Name, Version: model.Info().Version}
	if tracer, ok := model.(registry.Tracer); ok {
		if from.Build, err = tracer.Build(); err != nil {
			return nil, err
		}
	}
	s := &snapshot{dir: dir}
	for range stages {
		s.files = append(s.files, goldenFile{origin: from, Cases: map[string]json.RawMessage{}})
	}
	judged, unrouted := false, false
	for _, c := range set.Cases {
		o, err := c.observe(ctx, d, model)
		for i := 0; i < len(stages) && err == nil; i++ {
			var value json.RawMessage
			if value, err = stages[i].of(o); value != nil {
				s.files[i].Cases[c.Name] = value
			}
		}
		if s.names = append(s.names, c.Name); err != nil {
			return nil, fmt.Errorf("%s: %q: %w", path, c.Name, err)
		}
		judged = judged || o.result.Model == from.Model+"@"+from.Version
		unrouted = unrouted || o.result.Model != "" || slices.ContainsFunc(o.result.Reasons, isAboutLanguage)
	}
	if !judged && unrouted {
		return nil, fmt.Errorf(`%s: no case was routed to %s, so they would pin nothing of it: give each its "language"`, path, set.Key)
	}
	return s, nil
}

func isAboutLanguage(r detector.Reason) bool {
	return r == detector.ReasonAmbiguousLanguage || r == detector.ReasonUnsupportedLanguage
}

func (s *snapshot) compare() (differences []string, _ error) {
	reported, sameModel := map[string]bool{}, true
	for i, got := range s.files {
		want, err := read[goldenFile](s.path(i))
		if errors.Is(err, fs.ErrNotExist) {
			if len(got.Cases) > 0 {
				differences = append(differences, s.path(i)+" is missing")
			}
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%w: to record it anew, delete it first", err)
		}
		if sameModel && want.identity() != got.identity() {
			differences, sameModel = append(differences, fmt.Sprintf("%s is of %s, and the model is %s", s.path(i), want.identity(), got.identity())), false
		}
		tolerance := stages[i].tolerance(want.Quantized || got.Quantized)
		for _, name := range slices.Concat(s.names, slices.Sorted(maps.Keys(want.Cases))) {
			a, b := want.Cases[name], got.Cases[name]
			if !reported[name] && !agrees(gjson.ParseBytes(a), gjson.ParseBytes(b), tolerance) {
				reported[name] = true
				differences = append(differences, fmt.Sprintf("%q first differs in its %s\ngolden%s: %s\nnow%s: %s", name, stages[i].name, want.engine(), show(a), got.engine(), show(b)))
			}
		}
	}
	return differences, nil
}

func (o origin) identity() string {
	return display.Line(fmt.Sprintf("%s@%s (SHA-256 %s)", o.Model, o.Version, cmp.Or(o.Checksum, "unknown")))
}

func (o origin) engine() string {
	if o.Engine == "" {
		return ""
	}
	return ", " + display.Line(o.Engine)
}

func show(value json.RawMessage) string { return cmp.Or(display.Line(string(value)), "missing") }

func (s *snapshot) write() (err error) {
	for i, f := range s.files {
		if len(f.Cases) > 0 {
			err = errors.Join(err, f.write(s.path(i), s.names))
		} else if failure := os.Remove(s.path(i)); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

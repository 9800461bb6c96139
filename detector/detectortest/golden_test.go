package detectortest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/dialsieve/dialsieve/detector"
	"github.com/dialsieve/dialsieve/detector/detectortest"
	"github.com/dialsieve/dialsieve/internal/fixture"
	"github.com/dialsieve/dialsieve/models"
	_ "github.com/dialsieve/dialsieve/models/ensms"
	"github.com/dialsieve/dialsieve/registry"
)

const cases = `{"language": "en", "modality": "sms", "cases": [
  {"name": "dinner", "text": "Are you home for dinner?", "label": "fraud"},
  {"name": "code", "text": "481516 is your login code", "label": "normal"}
]}`

type folder struct {
	t   *testing.T
	dir string
}

func (f folder) failures(options ...detector.Option) string {
	return fixture.Failures(f.t, func(t testing.TB) { detectortest.Golden(t, f.dir, options...) })
}

func (f folder) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	require.NoError(f.t, err)
	return string(content)
}

func (f folder) write(name, content string) {
	require.NoError(f.t, os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
}

func (f folder) edit(name, pattern, replacement string) {
	require.Regexp(f.t, pattern, f.read(name))
	f.write(name, regexp.MustCompile(pattern).ReplaceAllString(f.read(name), replacement))
}

func (f folder) update(options ...detector.Option) {
	f.t.Setenv(detectortest.UpdateVariable, "1")
	require.Empty(f.t, f.failures(options...))
	f.t.Setenv(detectortest.UpdateVariable, "")
}

func recorded(t *testing.T, options ...detector.Option) folder {
	t.Setenv(detectortest.UpdateVariable, "")
	f := folder{t, t.TempDir()}
	f.write("cases.json", cases)
	require.Contains(t, f.failures(options...), "verdicts.json is missing")
	f.update(options...)
	require.Empty(t, f.failures(options...))
	return f
}

func TestAGoldenRecordsItsModelAndItsKnownMisses(t *testing.T) {
	verdicts := recorded(t).read("verdicts.json")
	assert.Regexp(t, `^\{"format":1,"model":"en-sms","version":"\w{8}","checksum":"\w{64}","engine":"native"`, verdicts)
	assert.Contains(t, verdicts, `"dinner": {"label":"normal","action":"allow","language":"en","known_miss":true}`)
	assert.Contains(t, verdicts, `"code": {"label":"normal","action":"allow","language":"en"}`)
}

func TestAFailureNamesWhatChanged(t *testing.T) {
	for want, change := range map[string]func(folder){
		`"dinner" first differs in its normalized`: func(f folder) { f.edit("cases.json", "home", "back") },
		`"code" first differs in its tokens`: func(f folder) {
			f.edit("tokens.json", "login", "logon")
			f.edit("verdicts.json", `"code": \{"label":"normal"`, `"code": {"label":"promo"`)
		},
		`"code" first differs in its ids`:        func(f folder) { f.edit("ids.json", `"code": \[`, `"code": [7,`) },
		`"dinner" first differs in its verdicts`: func(f folder) { f.edit("verdicts.json", `,"known_miss":true`, "") },
		`"new" first differs`:                    func(f folder) { f.edit("cases.json", `\]`, `,{"name": "new", "text": "hello"}]`) },
		"now, native: missing":                   func(f folder) { f.edit("cases.json", `\{"name": "dinner".*`, "") },
		"is of en-sms@old":                       func(f folder) { f.edit("scores.json", `"version":"\w+"`, `"version":"old"`) },
		"(SHA-256 other)":                        func(f folder) { f.edit("scores.json", `"checksum":"\w+"`, `"checksum":"other"`) },
		"ids.json is missing":                    func(f folder) { require.NoError(t, os.Remove(filepath.Join(f.dir, "ids.json"))) },
	} {
		f := recorded(t)
		change(f)
		failures := f.failures()
		assert.Contains(t, failures, want)
		assert.LessOrEqual(t, strings.Count(failures, "first differs"), 1, failures)
		f.update()
		assert.Empty(t, f.failures(), want)
	}
}

func TestUpdatingNeverHidesABadFile(t *testing.T) {
	for want, change := range map[string]func(folder){
		"it has format 2":      func(f folder) { f.edit("ids.json", `"format":1`, `"format":2`) },
		`unknown field "txt"`:  func(f folder) { f.edit("cases.json", `"text"`, `"txt"`) },
		"is empty or repeated": func(f folder) { f.edit("cases.json", `"dinner"`, `"code"`) },
		`"scam" is not normal`: func(f folder) { f.edit("cases.json", `"fraud"`, `"scam"`) },
		"it has no cases":      func(f folder) { f.edit("cases.json", `\{"name".*`, "") },
		"no model for fi-sms":  func(f folder) { f.edit("cases.json", `"en"`, `"fi"`) },
		"no case was routed":   func(f folder) { f.edit("cases.json", `"text": "[^"]*"`, `"text": "Καλημέρα σε όλους"`) },
		"UTF-8":                func(f folder) { f.edit("cases.json", "home", "caf\xe9") },
	} {
		f := recorded(t)
		change(f)
		t.Setenv(detectortest.UpdateVariable, "1")
		assert.Contains(t, f.failures(), want)
	}
}

func TestFilesMayBeSavedOnWindows(t *testing.T) {
	f := recorded(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cases)
	require.NoError(t, err)
	f.write("cases.json", wide)
	f.write("tokens.json", "\ufeff"+strings.ReplaceAll(f.read("tokens.json"), "\n", "\r\n"))
	assert.Empty(t, f.failures())
}

func TestTheToleranceFollowsThePrecision(t *testing.T) {
	scoring := func(score float64) detector.Option {
		return detector.WithModels(detectortest.Fake{Scores: map[string]float64{"dinner": score}})
	}
	f := recorded(t, scoring(0.2))
	assert.NoFileExists(t, filepath.Join(f.dir, "tokens.json"))
	assert.Empty(t, f.failures(scoring(0.20005)))
	assert.Contains(t, f.failures(scoring(0.201)), `"dinner" first differs in its scores`)
	f.edit("scores.json", `"quantized":false`, `"quantized":true`)
	assert.Empty(t, f.failures(scoring(0.23)))
	assert.Contains(t, f.failures(scoring(0.3)), `"dinner" first differs in its scores`)

	assert.Contains(t, recorded(t, detector.WithEngine(models.Int8{})).read("scores.json"), `"engine":"int8","quantized":true`)
}

func ExampleFake() {
	ctx := context.Background()
	d := detector.New(detector.WithModels(
		detectortest.Fake{Scores: map[string]float64{"prize": 0.95}},
		detectortest.Fake{Key: registry.Key{Language: "en", Modality: registry.Call}, Err: errors.New("out of order")},
	))
	result, _ := d.DetectSMS(ctx, detector.SMS{Text: "You have won a prize"})
	_, err := d.DetectCall(ctx, detector.Call{Transcript: "Hello, is that you?"})
	fmt.Println(result.Action, err)
	// Output: block out of order
}

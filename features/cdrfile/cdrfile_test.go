package cdrfile

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/dialsieve/dialsieve/features/tracker"
)

// Every fixture has the same three calls, among its format's traps.
const threeCalls = "2025550100 2026-03-02: 3 calls to 3, 2 answered, for 40 s\n"

var fixtures = map[string]map[string]string{
	"asterisk16.csv": nil, "asterisk17.csv": nil, "asterisk21.csv": nil, "freeswitch.csv": nil, "freeswitch-default.csv": nil,
	"cisco.csv": nil, "twilio.jsonl": nil, "twilio.csv": nil, "paper.csv": nil,
	"kamailio.csv": {"caller": "src_user", "callee": "dst_user", "start": "time", "id": "callid", "method": "method", "status": "sip_code"},
	"opensips.log": {"caller": "8", "callee": "9", "start": "7", "id": "4", "duration": "12", "status": "5"},
}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// summary has a line for each malformed row, and then for each profile.
func summary(t *testing.T, file string, o Options) (string, error) {
	calls, err := tracker.New(tracker.Options{})
	require.NoError(t, err)
	var out strings.Builder
	failure := Load(t.Context(), strings.NewReader(file), o, calls.Add, func(err *RowError) { fmt.Fprintln(&out, err) })
	return out.String() + describe(t, calls), failure
}

func describe(t *testing.T, calls *tracker.Tracker) string {
	var out strings.Builder
	profiles, err := calls.Profiles(t.Context())
	require.NoError(t, err)
	for _, p := range profiles {
		require.NoError(t, p.Check())
		fmt.Fprintf(&out, "%s %s: %d calls to %d, %d answered, for %v s\n", p.Caller, p.From.Format(time.DateOnly), p.Calls, p.Callees, p.Answered, p.MeanSeconds)
	}
	return out.String()
}

func zipped(text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return file.String()
}

func TestEveryFormatHoweverItIsSaved(t *testing.T) {
	for name, columns := range fixtures {
		clean := fixture(t, name)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		require.NoError(t, err)
		for how, file := range map[string]string{
			"clean": clean, "gzip": zipped(clean), "UTF-16": wide, "joined": "\ufeff" + clean + "\n,,,\n\ufeff" + clean,
			"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "unended": strings.TrimSpace(clean),
			"a delimiter after each row": strings.ReplaceAll(clean, ",3\n", ",3,\n"),
			"a name in Latin-1":          strings.ReplaceAll(clean, "Shop", "Caf\xe9"),
		} {
			got, err := summary(t, file, Options{Columns: columns})
			require.NoError(t, err, "%s, %s", name, how)
			assert.Equal(t, threeCalls, got, "%s, %s", name, how)
		}
	}
	for file, want := range map[string]string{
		"": "", fixture(t, "cisco-cmr.csv"): "",
		"Calls in March\n\n" + strings.ToUpper(strings.ReplaceAll(fixture(t, "paper.csv"), ",", ";")): threeCalls,
	} {
		got, err := summary(t, file, Options{})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestMalformedRowsAreToldInOrderAndTheRestAreRead(t *testing.T) {
	header, rows, _ := strings.Cut(fixture(t, "paper.csv"), "\n")
	bad := "2026-02-30 09:00:00,,1,2,3,x\n2026-03-02 09:00:00,,1,\"2\n2026-03-02 09:00:00,,1,2,long,x\n2026-03-02 09:00:00,,2.02555E+09,2,3,x\n2026-03-02 09:00:00,,1,2,3,x,y\n"
	file := header + "\n" + strings.Repeat(bad+strings.Repeat(rows, 4000), 5)
	got, err := summary(t, file, Options{})
	require.NoError(t, err)
	lines := strings.Split(got, "\n")
	require.Len(t, lines, 27)
	for i, line := range lines[:25] {
		assert.Regexp(t, fmt.Sprintf("^line %d: .*%s", 2+i/5*12005+i%5, []string{"not a time", "only 4 columns", "seconds", "spreadsheet", "7 columns"}[i%5]), line)
	}
	assert.Equal(t, threeCalls, lines[25]+"\n")

	records, faults := 0, 0
	for _, err := range Read(strings.NewReader(file), Options{}) {
		if records++; err != nil {
			records, faults = records-1, faults+1
		}
	}
	assert.Equal(t, [2]int{60000, 25}, [2]int{records, faults})
}

func TestAFileThatCannotBeReadNamesTheCause(t *testing.T) {
	paper := fixture(t, "paper.csv")
	for want, c := range map[string]struct {
		file string
		Options
	}{
		"--columns caller=":        {file: fixture(t, "kamailio.csv")},
		"--dates":                  {file: strings.ReplaceAll(paper, "2026-03-02", "03/02/2026")},
		"unexpected EOF":           {file: zipped(paper)[:90]},
		"longer than the limit":    {file: paper + strings.Repeat("x", 2*blockBytes)},
		"--encoding":               {file: "a\x00b\x00"},
		"in the format cisco":      {paper, Options{Format: "cisco"}},
		"choose one of asterisk":   {paper, Options{Format: "avaya"}},
		"has all the columns":      {paper, Options{Columns: fixtures["kamailio.csv"]}},
		"one of duration, end and": {paper, Options{Columns: map[string]string{"caller": "a"}}},
	} {
		_, err := summary(t, c.file, c.Options)
		assert.ErrorContains(t, err, want)
	}
}

func TestSpellingsOfTimesAndDurations(t *testing.T) {
	want := time.Date(2026, 3, 14, 15, 4, 0, 0, time.UTC)
	for asWritten, spellings := range map[bool][]string{
		true: {"2026-03-14 15:04:00", "2026-03-14T15:04:00.000", "2026/3/14 15:04", "14/03/2026 15:04", "3/14/26 3:04:00 PM", "14.03.2026  15:04:00",
			"14 Mar 2026 15:04", "March 14, 2026, 3:04pm", "20260314150400"},
		false: {"1773500640", "1773500640.25", "1773500640000", "2026-03-14T15:04:00Z", "2026-03-14 16:04:00+01", "2026-03-14 15:04:00 UTC", "Sat, 14 Mar 2026 10:04:00 -0500"},
	} {
		for _, text := range spellings {
			var row Row
			got, gotAsWritten := row.Time(text)
			require.NoError(t, row.Err())
			assert.True(t, got.Equal(want) && gotAsWritten == asWritten, "%s gives %v", text, got)
		}
	}
	serial := new(Row)
	serial.Time("46095.6277")
	assert.ErrorContains(t, serial.Err(), "spreadsheet")
	for dates, month := range map[string]time.Month{"dmy": 2, "mdy": 1} {
		got, _ := (&Row{dates: dates}).Time("01/02/2026 00:00")
		assert.Equal(t, month, got.Month())
	}
	for text, seconds := range map[string]time.Duration{"83": 83, "83.9": 83, "83,5": 83, "1:23": 83, "01:01:23": 3683, "": 0, "NULL": 0, "-1": 0} {
		var row Row
		assert.Equal(t, seconds*time.Second, row.Duration(text), text)
		assert.NoError(t, row.Err())
	}
}

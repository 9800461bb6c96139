package cdrfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTitlesAreSkippedInEveryFormat(t *testing.T) {
	for name, columns := range fixtures {
		for _, title := range []string{
			"Calls\n", "sep=,\r\n", "# Exported: 2026-03-03\n# Source: pbx1\n\n", "Calls, March 2026\n", "通话记录\n", "Exported:,2026-03-03 08:00\n",
			"Monday's calls" + strings.Repeat(",", 17) + "\n,,,\n", "Day 2" + strings.Repeat("|", 12) + "\n", `"2026 report","",""` + "\n",
		} {
			got, err := summary(t, title+fixture(t, name), Options{Columns: columns})
			require.NoError(t, err, "%s, %q", name, title)
			assert.Equal(t, threeCalls, got, "%s, %q", name, title)
		}
	}
}

func TestADamagedFirstRowIsNeverTakenForATitle(t *testing.T) {
	for _, name := range []string{"asterisk16.csv", "asterisk21.csv", "freeswitch.csv", "twilio.jsonl", "opensips.log"} {
		clean := fixture(t, name)
		row, _, _ := strings.Cut(clean, "\n")
		damaged := []string{"\x00\x00\x00", "Caf\xe9 calls", strings.ReplaceAll(row, `"`, "")[:30]}
		for _, n := range []int{1, 2, 5, 6, 9, 14, 20} {
			damaged = append(damaged, row[len(row)-n:], row[:n+12])
		}
		for _, first := range damaged {
			if strings.Trim(first, `",`) == "" {
				continue // It is an empty row.
			}
			got, err := summary(t, "Calls\n"+first+"\n"+clean, Options{Columns: fixtures[name]})
			require.NoError(t, err)
			assert.Regexp(t, "^line 2: .*\n"+threeCalls+"$", got, "%s, %q", name, first)
		}
	}
}

func TestRowsAsSpreadsheetsLeaveThem(t *testing.T) {
	changed := func(name string, oldAndNew ...string) string {
		return strings.NewReplacer(oldAndNew...).Replace(fixture(t, name))
	}
	header, rows, _ := strings.Cut(fixture(t, "paper.csv"), "\n")
	numbered := map[string]string{"caller": "1", "callee": "2", "start": "3", "duration": "4", "status": "5"}
	for _, c := range []struct {
		want, file string
		columns    map[string]string
	}{
		{threeCalls, changed("asterisk17.csv", "\n", ",\n"), nil},
		{threeCalls, changed("freeswitch.csv", "\n", ",\n"), nil},
		{threeCalls, changed("freeswitch-default.csv", "\n", ",\n"), nil},
		{threeCalls, "account,src,dst" + strings.Repeat(",more", 13) + "\n" + fixture(t, "asterisk16.csv"), nil},
		{threeCalls, strings.Repeat("name|", 13) + "\n" + fixture(t, "opensips.log"), fixtures["opensips.log"]},
		{threeCalls, "Calls\n" + rows + header, nil},
		{threeCalls, changed("paper.csv", "2025550100", `"2,025,550,100"`), nil},
		{`line 2: "#N/A" is a spreadsheet's error`, changed("paper.csv", "2025550100", "#N/A"), nil},
		{`line 1: "46083.375" looks like a spreadsheet's count of days`, changed("asterisk16.csv", "2026-03-02 09:00:00", "46083.375"), nil},
		{`line 2: "" is no SIP method`, changed("kamailio.csv", "BYE", ""), fixtures["kamailio.csv"]},
		{`line 1: the status "Connected" does not tell`, "1,2,1772442000,30,Connected", numbered},
		{"1 2026-03-02: 4 calls to 4, 2 answered, for 20 s", "1,2,1772442000,30,Answered\n1,3,1772442000,9,No-Answer\n1,4,1772442000,10,200 OK\n1,5,1772442000,0,Other", numbered},
	} {
		got, err := summary(t, c.file, Options{Columns: c.columns})
		require.NoError(t, err, c.file)
		assert.Regexp(t, "^"+c.want, got, c.file)
	}
	_, err := summary(t, "[\n  {\n    \"sid\": \"CA1\"\n  }\n]", Options{})
	assert.ErrorContains(t, err, "no array")
}

package dataset_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
)

const profileHeader = "caller,label,calls,peers,outgoing,active_days,mean_seconds,median_seconds,median_calls_per_peer"

func TestATableWithoutAFileNameIsNotTakenForPlainLines(t *testing.T) {
	for content, want := range map[string]string{
		"sep=;\nTitle\nid;text\n1;hi":  "^hi$",
		"id, text\n1, hi":              "^hi$",
		"Text, Label\nhi, ham":         "^hi$",
		"Call, text, email\nhi":        "^Call, text, email/hi$",
		"Title,\n\nid,text\n1,hi":      "line 3: .* give --format csv",
		"# Title\n{\"text\":\"hi\"}\n": "line 2: .* give --format jsonl",
	} {
		assert.Regexp(t, want, texts(content, dataset.Options{}))
	}
	assert.Equal(t, "hi", texts("Title,\n\nid,text\n1,hi", dataset.Options{Format: "csv"}))
	assert.Equal(t, "Title/id,text", texts("Title\nid,text", dataset.Options{Format: "lines"}))
}

func TestWhatStandsAboveNumberedColumns(t *testing.T) {
	o := dataset.Options{TextColumn: "2"}
	assert.Equal(t, "a, b/c", texts("sep=;\n;\n1;a, b\n2;c", o))
	assert.Equal(t, "line 1 has no column 2: if it is a title, remove it", texts("Title\n1;a", o))
}

// texts joins each row's text, or else its error.
func texts(content string, o dataset.Options) string {
	var all []string
	for row, err := range dataset.Read(strings.NewReader(content), "-", o) {
		if err != nil {
			row.Text = err.Error()
		}
		all = append(all, row.Text)
	}
	return strings.Join(all, "/")
}

func TestFiguresAsSpreadsheetsWriteThem(t *testing.T) {
	header := "Callers\n" + strings.NewReplacer(",", ";", "_", " ").Replace(strings.ToUpper(profileHeader)) + ";age\n"
	for cells, want := range map[[3]string]string{
		{"2150", "92.5", "1.125"}:             "2150 92.5 1.125",
		{"2150,0", "92,5", "-0,125"}:          "2150 92.5 -0.125",
		{"2\u00a0150", "1.060,5", "NA"}:       "2150 1060.5 NaN",
		{"1,002,150", "1,060.5", "1.002.150"}: "1002150 1060.5 1.00215e+06",
		{"２１５０", "", "1,5E+02"}:               "2150 0 150",
		{"2.150", "1", "1"}:                   `line 3: calls is "2.150", which may have thousands or decimals`,
		{"9", "1,060", "1"}:                   `line 3: mean_seconds is "1,060", which may have thousands or decimals`,
		{"9.5", "1", "1"}:                     `line 3: calls is "9.5", which is no whole number`,
		{"9", "1", "#DIV/0!"}:                 `line 3: age is "#DIV/0!", which is no number such as 1234.5`,
	} {
		content := header + fmt.Sprintf("100;Ｓｍｉｓｈｉｎｇ;%s;2;1;1;%s;1;1;%s\r\n", cells[0], cells[1], cells[2])
		rows, err := dataset.ReadProfiles(strings.NewReader(content), "a.csv", dataset.Options{}, nil, []string{"age"})
		if strings.HasPrefix(want, "line") {
			assert.ErrorContains(t, err, want)
			continue
		}
		require.NoError(t, err)
		p := rows[0].Profile
		assert.Equal(t, "fraud "+want, fmt.Sprint(rows[0].Label, " ", p.Calls, p.MeanSeconds, p.Extra["age"]))
	}
}

func TestFaultsInCorrectionsNameNoFlagThatDoesNotApply(t *testing.T) {
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte("win")))
	for content, want := range map[string]string{
		sum + ",fraud": `it needs a header with the columns "sha256" and "label"`,
		"sha256,label,why\n" + sum + ",1,caf\xe9": "line 2: not UTF-8 text: save the file as UTF-8",
		"sha256,label\n" + sum + ",fruad":         `the label "fruad" is not normal, promo, fraud or spam`,
	} {
		corrections, err := dataset.ReadCorrections(strings.NewReader(content), "labels.csv")
		if err == nil {
			err = corrections.Apply([]dataset.Row{{Text: "win", Label: dataset.Spam}})
		}
		assert.EqualError(t, err, want)
	}
}

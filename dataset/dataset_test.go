package dataset_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/fixture"
)

type file struct {
	name, content string
	options       dataset.Options
}

func TestFilesAsPeopleSaveThemGiveTheSameRows(t *testing.T) {
	const clean = "text,label\n\"Café, at \"\"noon\"\"\",normal\nPay now,fraud\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Text\tLabel\r\n\"Café, at \"\"noon\"\"\"\tnormal\r\nPay now\tfraud\r\n")
	require.NoError(t, err)
	for _, f := range []file{
		{name: "clean.csv", content: clean},
		{name: "-", content: clean},
		{name: "mark.CSV", content: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		{name: "mac.csv", content: strings.ReplaceAll(clean, "\n", "\r")},
		{name: "excel.txt", content: utf16},
		{name: "legacy.csv", content: strings.Replace(clean, "é", "\xe9", 1), options: dataset.Options{Encoding: "windows-1252"}},
		{name: "titles.csv", content: "sep=;\nExport of Monday;;\n;;\n Class ;MESSAGE;\nHam;\"Café, at \"\"noon\"\"\";\n;;\n\nSMISHING;Pay now"},
		{name: "title.csv", content: "SMS,\n" + clean},
		{name: "spaces.csv", content: "label, text\n0, \"Café, at \"\"noon\"\"\"\n1, Pay now\n"},
		{name: "joined.csv", content: strings.Replace(clean, "Pay", "\ufefftext,label\nPay", 1)},
		{name: "bare.tsv", content: "ham\tCafé, at \"noon\"\nscam\tPay now\n", options: dataset.Options{TextColumn: "2", LabelColumn: "1"}},
		{name: "named.csv", content: "V1,V2,,\nok,\"Café, at \"\"noon\"\"\",,\nspam,Pay now,,\n",
			options: dataset.Options{TextColumn: "v2", LabelColumn: "v1", Relabel: map[string]string{"OK": "ham", "spam": "fraud"}}},
		{name: "rows.jsonl", content: "\n{\"Text\":\"Café, at \\\"noon\\\"\",\"label\":0,\"more\":{}}\r\n\n{\"body\":\"Pay now\",\"LABEL\":true}"},
		{name: "-", content: `{"text":"Caf\u00e9, at \"noon\"","label":"normal"}` + "\n" + `{"text":"Pay now","label":"fraud"}`},
	} {
		rows, err := dataset.ReadLabelled(iotest.OneByteReader(strings.NewReader(f.content)), f.name, f.options)
		require.NoError(t, err, f.name)
		var got []string
		for _, row := range rows {
			got = append(got, row.Text, row.Label)
		}
		assert.Equal(t, []string{`Café, at "noon"`, "normal", "Pay now", "fraud"}, got, f.name)
	}
}

func TestFaultsNameTheLineAndTheCause(t *testing.T) {
	for want, f := range map[string]file{
		"line 2: not UTF-8 text: name the file's character set with --encoding": {name: "a.csv", content: "text,label\ncaf\xe9,ham\n"},
		"line 1: not UTF-8":             {name: "a.jsonl", content: "{\"text\":\"caf\xe9\",\"label\":0}"},
		"line 2: not gbk":               {name: "a.csv", content: "text,label\n\x81 ,ham\n", options: dataset.Options{Encoding: "gbk"}},
		"unknown encoding":              {name: "a.csv", content: "text", options: dataset.Options{Encoding: "morse"}},
		"line 2: 3 columns":             {name: "a.csv", content: "label,text\nham,one, two\n"},
		"line 3: 1 columns":             {name: "a.csv", content: "label,text\n\nham\n"},
		"line 2: a quote is not closed": {name: "a.csv", content: "label,text\nham,\"one\nham,two\n"},
		"line 2: the label is empty":    {name: "a.csv", content: "label,text\n,one\n"},
		"--label-column":                {name: "a.csv", content: "Title\ntext,verdict\none,ham\n"},
		"--text-column":                 {name: "a.csv", content: "ham,one\n"},
		`both "body" and "sms"`:         {name: "a.csv", content: "body,sms,label\na,b,ham\n"},
		"no array":                      {name: "a.json", content: `[{"text":"a","label":0}]`},
		`"text" is not a string`:        {name: "a.jsonl", content: `{"text":["a"],"label":0}`},
		"no rows":                       {name: "a.csv", content: "text,label\n"},
		"limit of 32 MiB":               {name: "a.jsonl", content: strings.Repeat("a", 33<<20)},
	} {
		_, err := dataset.ReadLabelled(strings.NewReader(f.content), f.name, f.options)
		assert.ErrorContains(t, err, want)
	}
}

func TestReadingGoesOnPastABadRow(t *testing.T) {
	for f, want := range map[[2]string][]string{
		{"a.txt", "text\n\n\"a\", b\ncaf\xe9\nlast"}:         {"1 text", `3 "a", b`, "4 failed", "5 last"},
		{"a.csv", "id,text\n1,\"two\nlines\"\n2,a,b\n3,\n"}:  {"2 two\nlines", "4 failed", "5 "},
		{"a.csv", "text\nsee you, then\n\"quoted, too\"\n"}:  {"2 see you, then", "3 quoted, too"},
		{"a.jsonl", "{\"text\":\"a\"}\n{\n{\"text\":null}"}:  {"1 a", "2 failed", "3 "},
		{"-", "Got your note, text, or whatever it was\nok"}: {"1 Got your note, text, or whatever it was", "2 ok"},
		{"empty.csv", ""}: nil,
	} {
		var got []string
		for row, err := range dataset.Read(strings.NewReader(f[1]), f[0], dataset.Options{}) {
			var inRow *dataset.RowError
			if errors.As(err, &inRow) {
				row.Text = "failed"
			} else {
				require.NoError(t, err)
			}
			got = append(got, fmt.Sprint(row.Line, " ", row.Text))
		}
		assert.Equal(t, want, got, f[1])
	}
}

func TestFoldsKeepGroupsTogetherAndLabelsEven(t *testing.T) {
	for seed := range uint64(10) {
		rows := fixture.Rows(seed, 600, dataset.Normal, dataset.Normal, dataset.Fraud)
		for i := range 300 {
			rows[i].Group = fmt.Sprint(rows[i].Label, i/9)
		}
		rows[300].Text, rows[303].Text = "Code 1234, do not share", "code 9876 do not share!"

		folds := dataset.Folds(rows, 5, seed)
		assert.Equal(t, folds[300], folds[303])
		for fold := range 5 {
			rest, held := dataset.Split(rows, folds, fold)
			heldGroups, fraud := map[string]bool{}, 0
			for _, row := range held {
				heldGroups[row.Group] = row.Group != ""
				if row.Label == dataset.Fraud {
					fraud++
				}
			}
			assert.InDelta(t, 120, len(held), 9)
			assert.InDelta(t, 40, fraud, 3)
			for _, row := range rest {
				require.False(t, heldGroups[row.Group])
			}
		}
	}
}

func TestSpamIsFraudUnlessBothKindsAreLabelled(t *testing.T) {
	rows := []dataset.Row{{Label: dataset.Spam}, {Label: dataset.Fraud}, {Label: dataset.Promo}}
	assert.Equal(t, dataset.Fraud, dataset.ResolveSpam(rows[:2])[0].Label)
	assert.Equal(t, dataset.Spam, dataset.ResolveSpam(rows)[0].Label)
}

func TestCorrectionsKnowRowsByTheirHashes(t *testing.T) {
	corrections, err := dataset.ReadCorrections(strings.NewReader(fmt.Sprintf("SHA256;Label\r\n%X;Smishing\r\n", sha256.Sum256([]byte("win")))), "labels.csv")
	require.NoError(t, err)
	rows := []dataset.Row{{Text: "win", Label: dataset.Spam}, {Text: "sale", Label: dataset.Spam}}
	require.NoError(t, corrections.Apply(rows))
	assert.Equal(t, []dataset.Row{{Text: "win", Label: dataset.Fraud}, {Text: "sale", Label: dataset.Spam}}, rows)
	assert.ErrorContains(t, corrections.Apply(rows[1:]), "no row has")
	_, err = dataset.ReadCorrections(strings.NewReader("sha256,label\nabc,fraud\n"), "labels.csv")
	assert.ErrorContains(t, err, "line 2")
}

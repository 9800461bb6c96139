package dataset_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/dialsieve/dialsieve/dataset"
	"github.com/dialsieve/dialsieve/internal/fuzzing"
)

// FuzzRead gives one file to every reader. The bits of how choose the format, the encoding and the columns.
func FuzzRead(f *testing.F) {
	for _, content := range []string{
		"sep=;\nExport;;\n Class ;MESSAGE;source;group\r\nHam;\"Café, \"\"at\"\"\nnoon\";a;1\r\n;;\n1;Pay now",
		"ham\tsee \"you\"\rscam\tPay now\n",
		`{"text":"Caf\u00e9 \ud83d","label":0,"more":[{}]}` + "\n" + `{"body":null,"LABEL":true}`,
		"\xff\xfet\x00e\x00x\x00t\x00\n\x00a\x00",
		"sha256,label\n" + strings.Repeat("a1", 32) + ",fraud\n",
		profileHeader + ",age\n100,fraud,9,8,7,6,\"1,234.5\",\"4,5\",1e0,NA\n",
	} {
		for _, how := range []uint8{0, 2, 16} {
			f.Add(content, how)
		}
	}
	f.Fuzz(func(t *testing.T, content string, how uint8) {
		name := []string{"-", "a.jsonl", "a.csv", "a.txt"}[how%4]
		o := dataset.Options{Encoding: []string{"", "", "gbk", "utf-16le"}[how>>2%4]}
		if how&16 != 0 {
			o.TextColumn, o.LabelColumn = "2", "1"
		}
		fuzzing.Bounded(t, 16<<20+8192*len(content), func() {
			last := 0
			for row, err := range dataset.Read(strings.NewReader(content), name, o) {
				if inRow, ok := errors.AsType[*dataset.RowError](err); ok {
					row.Line = inRow.Line
				} else if err != nil {
					break
				}
				require.True(t, row.Line > last && utf8.ValidString(row.Text), "%q on line %d, after line %d", row.Text, row.Line, last)
				last = row.Line
			}
			rows, _ := dataset.ReadLabelled(strings.NewReader(content), name, o)
			for _, row := range rows {
				require.NotEmpty(t, row.Label)
			}
			rows, _ = dataset.ReadProfiles(strings.NewReader(content), name, o, nil, []string{"age"}[:how>>7])
			for _, row := range rows {
				require.NoError(t, row.Profile.Check())
			}
			corrections, err := dataset.ReadCorrections(strings.NewReader(content), name)
			require.Equal(t, err == nil, len(corrections) > 0)
		})
	})
}

package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

// Corrections gives texts other labels. It knows a text by its SHA-256, so it can be shared where the text cannot.
type Corrections map[[sha256.Size]byte]string

// ReadCorrections reads a labelled file that has the column "sha256" in place of the text.
func ReadCorrections(r io.Reader, name string) (Corrections, error) {
	rows, err := ReadLabelled(r, name, Options{TextColumn: "sha256"})
	if errors.As(err, new(missingColumnError)) {
		return nil, errors.New(`it needs a header with the columns "sha256" and "label"`)
	} else if err != nil {
		return nil, textfile.AskForUTF8(err)
	}
	c := Corrections{}
	for _, row := range rows {
		sum, err := hex.DecodeString(strings.TrimSpace(row.Text))
		if err != nil || len(sum) != sha256.Size {
			return nil, &RowError{Line: row.Line, Err: fmt.Errorf("%.70q is not a SHA-256 in hexadecimal", row.Text)}
		}
		c[[sha256.Size]byte(sum)] = row.Label
	}
	return c, nil
}

// Apply changes the rows' labels in place. Corrections that name none of them are for other data, which is an error.
func (c Corrections) Apply(rows []Row) error {
	err, aboutFraud := errors.New("no row has any of these hashes"), AboutFraud(rows)
	for i, row := range rows {
		if label, ok := c[sha256.Sum256([]byte(row.Text))]; ok {
			if aboutFraud && !known(Row{Label: label}) {
				return fmt.Errorf("the label %.40q is not normal, promo, fraud or spam", label)
			}
			rows[i].Label, err = label, nil
		}
	}
	return err
}

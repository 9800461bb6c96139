// Package dataset reads files of messages or transcripts, and splits labelled rows.
package dataset

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dialsieve/dialsieve/features"
)

// The labels that dialsieve gives a meaning to.
const (
	Normal = "normal"
	Promo  = "promo"
	Fraud  = "fraud"
	// Spam is promotion or fraud, from a source that does not say which.
	Spam = "spam"
)

// Row is one text. Only Text is needed to judge it, and Label to train on it.
type Row struct {
	Text  string
	Label string
	// Source names where the row came from. Training weighs sources, and reports list them.
	Source string
	// Group joins near-copies, which a split keeps together.
	Group string
	// Line is where the row starts in its file.
	Line int
	// Profile takes the place of Text in a row about a caller.
	Profile *features.Profile

	// more has the cells of any further columns that were asked for.
	more []string
}

var labelSpellings = map[string]string{
	"ham": Normal, "legit": Normal, "legitimate": Normal, "0": Normal, "0.0": Normal, "false": Normal,
	"promotion": Promo, "promotional": Promo,
	"smishing": Fraud, "smish": Fraud, "phishing": Fraud, "vishing": Fraud, "scam": Fraud, "1": Fraud, "1.0": Fraud, "true": Fraud,
}

func plain(name string) string { return strings.ToLower(strings.TrimSpace(norm.NFKC.String(name))) }

func canonicalLabel(label string) string {
	if known, ok := labelSpellings[plain(label)]; ok {
		return known
	}
	return plain(label)
}

// ResolveSpam returns the rows with Spam taken as Fraud, unless there are both Promo
// and Fraud rows to tell its two kinds apart by.
func ResolveSpam(rows []Row) []Row {
	if !has(rows, Spam) || (has(rows, Promo) && has(rows, Fraud)) || !AboutFraud(rows) {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		if rows[i].Label == Spam {
			rows[i].Label = Fraud
		}
	}
	return rows
}

func known(row Row) bool {
	return row.Label == Normal || row.Label == Promo || row.Label == Fraud || row.Label == Spam
}

// AboutFraud reports whether the rows have only the four labels, or have both Normal and either Fraud
// or Spam. Any other set of labels, such as topics, is taken as it is.
func AboutFraud(rows []Row) bool {
	return !slices.ContainsFunc(rows, func(r Row) bool { return !known(r) }) || (has(rows, Normal) && (has(rows, Fraud) || has(rows, Spam)))
}

func has(rows []Row, label string) bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return r.Label == label })
}

// CheckLabels reports the first stray label among rows that are about fraud.
func CheckLabels(rows []Row) error {
	if !AboutFraud(rows) {
		return nil
	}
	return CheckFraudLabels(rows)
}

// CheckFraudLabels reports the first row whose label is not one of the four.
func CheckFraudLabels(rows []Row) error {
	for _, row := range rows {
		if !known(row) {
			return &RowError{Line: row.Line, Err: fmt.Errorf("the label %.40q is not normal, promo, fraud or spam: map it with --relabel", row.Label)}
		}
	}
	return nil
}

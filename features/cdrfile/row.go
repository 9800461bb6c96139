package cdrfile

import (
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/dialsieve/dialsieve/features"
	"github.com/dialsieve/dialsieve/internal/textfile"
)

// Row is one line of a file. Its methods that read a value keep their first error for [Row.Err].
type Row struct {
	// Line is the whole of it, for a format that is no table.
	Line      string
	delimiter byte
	dates     string
	cells     []string
	split     bool
	err       error
	// date is the last one that was read, since the next is mostly the same. midnight is its Unix time.
	date     string
	midnight int64
	// The CSV reader is given one line at a time, so that a stray quote spoils no other.
	source strings.Reader
	quoted *csv.Reader
}

func (r *Row) reset(line string) { r.Line, r.split, r.err = line, false, nil }

// Err returns the first error in reading a value.
func (r *Row) Err() error { return r.err }

func (r *Row) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// Cells returns the line's, which are good until the next line.
func (r *Row) Cells() []string {
	if r.split {
		return r.cells
	}
	r.split = true
	line, cells := r.Line, r.cells[:0]
	if strings.IndexByte(line, '"') >= 0 {
		r.cells = append(r.cells[:0], r.splitQuoted(line)...)
		return r.cells
	}
	// Cells are too short for a search for each to pay, so all the delimiters in eight bytes are found at once.
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	from, at, spread := 0, 0, ones*uint64(r.delimiter)
	for ; at+8 <= len(line); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(line[at:at+8])) ^ spread
		for found := ^((word&low + low) | word | low); found != 0; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			cells, from = append(cells, line[from:end]), end+1
		}
	}
	for ; at < len(line); at++ {
		if line[at] == r.delimiter {
			cells, from = append(cells, line[from:at]), at+1
		}
	}
	cells = append(cells, line[from:])
	r.cells = cells
	return cells
}

func (r *Row) splitQuoted(line string) []string {
	if r.source.Reset(line); r.quoted == nil {
		r.quoted = csv.NewReader(&r.source)
		r.quoted.FieldsPerRecord, r.quoted.ReuseRecord, r.quoted.LazyQuotes = -1, true, true
	}
	r.quoted.Comma, r.quoted.TrimLeadingSpace = rune(r.delimiter), r.delimiter != '\t'
	cells, _ := r.quoted.Read() // With lazy quotes, any line can be read.
	return cells
}

// Text returns a cell, counted from 0, without the space around it. Column -1 is always empty.
func (r *Row) Text(column int) string {
	if r.split && uint(column) < uint(len(r.cells)) {
		if cell := r.cells[column]; cell != "" && cell[0]-'!' < 94 && cell[len(cell)-1]-'!' < 94 {
			return cell
		}
	}
	cells := r.Cells()
	if column >= len(cells) {
		r.fail("the row has only %d columns", len(cells))
	}
	if column < 0 || column >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[column])
}

// Column returns the place of the first of the names that this header has, or -1. Case and punctuation make no difference.
func (r *Row) Column(names ...string) int {
	for _, name := range names {
		if at := slices.IndexFunc(r.Cells(), func(cell string) bool { return plainName(cell) == plainName(name) }); at >= 0 {
			return at
		}
	}
	return -1
}

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// width counts the cells up to the last that is not empty.
func (r *Row) width() int {
	n := len(r.Cells())
	for n > 0 && strings.TrimSpace(r.cells[n-1]) == "" {
		n--
	}
	return n
}

// Call fills in the parties and the start from their columns.
func (r *Row) Call(record *features.Record, caller, callee, start int) {
	record.Caller, record.Callee = r.Number(caller), r.Number(callee)
	record.Start, record.AsWritten = r.Time(r.Text(start))
}

// Number is [Row.Text] for a phone number. It fails on one that a spreadsheet has spoilt.
func (r *Row) Number(column int) string {
	text := r.Text(column)
	if err := textfile.CheckPhoneNumber(text); err != nil && r.err == nil {
		r.err = err
	}
	return text
}

// Holds reports whether the columns have times and durations, which is how a row without a header is recognised.
// A time counts even if it needs Options.Dates, or is a spreadsheet's count of days, so that reading it names that cause.
func (r *Row) Holds(times, durations []int) bool {
	r.err = nil
	for _, column := range times {
		text := r.Text(column)
		if !strings.Contains(text, ":") && !countsDays(text) {
			return false
		}
		if r.Time(text); countsDays(text) || errors.Is(r.err, errAmbiguousDate) {
			r.err = nil
		} else if r.err != nil {
			return false
		}
	}
	for _, column := range durations {
		r.Duration(r.Text(column))
	}
	return r.err == nil
}

// Package cdrfile reads call detail records from the files that switches write.
package cdrfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/dialsieve/dialsieve/features"
)

// Options says how to read a file. The zero value suits most.
type Options struct {
	// Format is one of [Formats]. If it is empty, the first lines tell, where that is certain.
	Format string
	// Columns maps caller, callee and start, and perhaps duration, end, place, id, status and method, to
	// the columns of any other table: to their names or, if there is no header, their numbers from 1.
	Columns map[string]string
	// Encoding is a name such as "windows-1252". The default is UTF-8, and a byte-order mark overrides both.
	Encoding string
	// Dates is "dmy" or "mdy", for those such as 01/02/2026.
	Dates string
}

// Format looks at one of a file's first lines, and returns nil unless it is its own header or, if it has none, its own row.
// It is shown each line once for each delimiter: comma, semicolon, tab and bar.
type Format func(first *Row, o Options) *Layout

// Layout is how to read the lines of one file.
type Layout struct {
	// Header means that the line that was recognised is no record.
	Header bool
	// Parse fills in a record that starts empty, or returns ErrSkip. Any other error, such as [Row.Err], makes
	// the row a [RowError]. It must be safe for concurrent use, and must not keep the row or its text.
	Parse func(row *Row, r *features.Record) error
}

// ErrSkip is a layout's answer to a sound row that is no call.
var ErrSkip = errors.New("the row is no call")

var (
	mutex   sync.RWMutex
	formats = map[string]Format{}
)

// Register adds a format, in place of any with its name. Letter case makes no difference.
func Register(name string, f Format) {
	mutex.Lock()
	defer mutex.Unlock()
	formats[strings.ToLower(name)] = f
}

// Formats lists the names.
func Formats() []string {
	mutex.RLock()
	defer mutex.RUnlock()
	return slices.Sorted(maps.Keys(formats))
}

// candidates returns the formats that the options leave open.
func (o Options) candidates() (map[string]Format, error) {
	names, name := Formats(), strings.ToLower(o.Format)
	switch {
	case o.Dates != "" && o.Dates != "dmy" && o.Dates != "mdy":
		return nil, fmt.Errorf("unknown order of dates %.20q: choose dmy or mdy", o.Dates)
	case len(o.Columns) > 0 && name != "" && name != mapped:
		return nil, fmt.Errorf("the format %s has its own columns", name)
	case len(o.Columns) > 0 || name == mapped:
		if err := checkColumns(o.Columns); err != nil {
			return nil, err
		}
		names = []string{mapped}
	case slices.Contains(names, name):
		names = []string{name}
	case name != "":
		return nil, fmt.Errorf("unknown format %.40q: choose one of %s", o.Format, strings.Join(names, ", "))
	}
	mutex.RLock()
	defer mutex.RUnlock()
	chosen := map[string]Format{}
	for _, name := range names {
		chosen[name] = formats[name]
	}
	return chosen, nil
}

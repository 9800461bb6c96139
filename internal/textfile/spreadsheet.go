package textfile

import (
	"fmt"
	"strings"
)

// Delimiters are those that a table may have.
const Delimiters = ",;\t|"

// NamesDelimiter reports whether a line is such as "sep=;", which tells a spreadsheet the delimiter.
func NamesDelimiter(line string) bool {
	return strings.EqualFold(strings.Trim(line, Delimiters+` "`), "sep=")
}

// CheckPhoneNumber refuses what a spreadsheet leaves in a number's place, which would pass for a caller's name.
func CheckPhoneNumber(text string) error {
	if len(text) > 3 && (text[0] == '#' || text[1]|2 == '.') { // The second is a point or a comma.
		return checkPhoneNumber(text)
	}
	return nil
}

func checkPhoneNumber(text string) error {
	switch upper := strings.ToUpper(text); {
	case text[0] != '#' && strings.Contains(upper, "E+"):
		return fmt.Errorf("a spreadsheet has rounded the number %.30q: save that column as text", text)
	case text[0] == '#' && (upper == "#N/A" || strings.ContainsAny(text, "!?") || strings.Trim(text, "#") == ""):
		return fmt.Errorf("%.30q is a spreadsheet's error, not a number", text)
	}
	return nil
}

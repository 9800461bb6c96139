package report

import (
	"html/template"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dialsieve/dialsieve/evaluate"
	"github.com/dialsieve/dialsieve/internal/display"
)

var formats = template.FuncMap{
	"name":       name,
	"count":      count,
	"short":      short,
	"percent":    percent,
	"perMillion": func(s evaluate.Share) string { return count(int(math.Round(1e6 * float64(s)))) },
	"fewAlarms":  func() int { return fewAlarms },
}

// name makes a user's string short and inert. The template escapes markup, but not control and direction characters.
func name(text string) string { return display.Line(clip(text, 200)) }

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	for bytes > 0 && !utf8.RuneStart(text[bytes]) {
		bytes--
	}
	return text[:bytes] + "…"
}

func count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// short gives up to six decimals.
func short(x float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 6, 64), "0"), ".")
}

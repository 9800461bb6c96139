package dataset

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	oneGroup = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	// Thousands are marked with something other than the decimal sign.
	withPoint = regexp.MustCompile(`^-?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?$`)
	withComma = regexp.MustCompile(`^-?([1-9]\d{0,2}([. ']\d{3})+(,\d+)?|\d+,\d+(e[+-]?\d+)?)$`)

	pointSigns = strings.NewReplacer(",", "", " ", "", "'", "")
	commaSigns = strings.NewReplacer(".", "", " ", "", "'", "", ",", ".")
)

// parseFigure reads a number as any spreadsheet writes it, or gives NaN for one that is missing. A count must be whole.
func parseFigure(cell string, count bool) (float64, error) {
	text := plain(cell)
	switch text {
	case "", "na", "n/a", "nan", "null":
		return math.NaN(), nil
	}
	switch {
	case oneGroup.MatchString(text):
		if count || strings.Contains(text, ",") {
			return 0, errors.New("may have thousands or decimals: save the numbers as in 1234.5")
		}
	case withPoint.MatchString(text):
		text = pointSigns.Replace(text)
	case withComma.MatchString(text):
		text = commaSigns.Replace(text)
	}
	figure, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || !(math.Abs(figure) < 1e15):
		return 0, errors.New("is no number such as 1234.5")
	case count && figure != math.Trunc(figure):
		return 0, errors.New("is no whole number")
	}
	return figure, nil
}

package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// figure is groups of digits joined by one kind of separator, or by points and commas.
type figure struct {
	end, digits, groups int
	sizes               [3]int // of the first groups
	lastSize            int
	separator           byte
}

func (s *scanner) figureAt(at int) (f figure) {
	for {
		f.end = s.runEnd(at, digit)
		f.lastSize = f.end - at
		if f.groups < len(f.sizes) {
			f.sizes[f.groups] = f.lastSize
		}
		f.digits += f.lastSize
		f.groups++

		next := s.byteAt(f.end)
		if next == ',' {
			next = '.'
		}
		if !isDigit(s.byteAt(f.end+1)) || strings.IndexByte("./-:", next) < 0 || (f.groups > 1 && next != f.separator) {
			return f
		}
		f.separator, at = next, f.end+1
	}
}

func (f figure) isDate() bool {
	dayFirst := f.sizes[0] <= 2 && (f.sizes[2] == 2 || f.sizes[2] == 4)
	yearFirst := f.sizes[0] == 4 && f.sizes[2] <= 2
	return f.groups == 3 && f.sizes[1] <= 2 && (dayFirst || yearFirst)
}

// wholeDigits leaves out what looks like cents.
func (f figure) wholeDigits() int {
	if f.separator == '.' && f.lastSize < 3 {
		return f.digits - f.lastSize
	}
	return f.digits
}

func (s *scanner) number(at int) int {
	f := s.figureAt(at)
	if end := s.currencyEnd(f.end); end > f.end {
		s.amount(f)
		return end
	}
	switch {
	case f.separator == ':':
		s.out.Append("<time>")
	case f.isDate():
		s.out.Append("<date>")
	case f.wholeDigits() < f.digits:
		s.out.Append("<decimal>")
	default:
		if end := s.phoneEnd(at); end > at {
			s.out.Append("<phone>")
			return end
		}
		s.out.Append("<number:", digitName(min(f.digits, 9)), ">")
	}
	return f.end
}

func digitName(n int) string { return "0123456789"[n : n+1] }

// phoneEnd returns the end of a phone number written in groups, or at if there is none.
func (s *scanner) phoneEnd(at int) int {
	const longest = 15
	shortest := 9
	if s.byteAt(at-1) == '+' {
		shortest = 7
	}
	end, digits := at, 0
	for next := at; isDigit(s.byteAt(next)) && digits < 10; {
		end = s.runEnd(next, digit)
		digits += end - next
		for next = end; next < end+2 && strings.IndexByte(" -().", s.byteAt(next)) >= 0; {
			next++
		}
		if strings.HasPrefix(s.text[end:], ". ") {
			break
		}
	}
	if digits < shortest || digits > longest {
		return at
	}
	return end
}

// amount gives the order of magnitude, which tells a small fee from a large prize.
func (s *scanner) amount(f figure) {
	s.out.Append("<amount:", digitName(min(f.wholeDigits(), 6)), ">")
}

// amountAfter reads the figure that follows a currency, and returns at if there is none.
func (s *scanner) amountAfter(at int) int {
	start := at
	for _, optional := range []byte(". ") {
		if s.byteAt(start) == optional {
			start++
		}
	}
	if !isDigit(s.byteAt(start)) {
		return at
	}
	f := s.figureAt(start)
	s.amount(f)
	return f.end
}

// currencyEnd returns the end of a currency that follows a figure and does not start
// the next amount, or at if there is none.
func (s *scanner) currencyEnd(at int) int {
	start := at
	if s.byteAt(start) == ' ' {
		start++
	}
	r, size := utf8.DecodeRuneInString(s.text[start:])
	end := start + size
	if !unicode.Is(unicode.Sc, r) {
		if end = s.runEnd(start, westernLetter); !isCurrencyCode(s.text[start:end]) {
			return at
		}
	}
	if isDigit(s.byteAt(end)) || isDigit(s.byteAt(end+1)) {
		return at
	}
	return end
}

func isCurrencyCode(word string) bool {
	switch word {
	case "aed", "aud", "bdt", "cad", "chf", "cny", "eur", "gbp", "ghs", "inr", "jpy", "kes", "krw", "ksh",
		"myr", "ngn", "nzd", "php", "pkr", "rm", "rmb", "rs", "sgd", "thb", "tk", "usd", "zar":
		return true
	}
	return false
}

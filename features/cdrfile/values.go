package cdrfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// errAmbiguousDate ends a file, since every row would fail alike.
var errAmbiguousDate = errors.New("say which comes first with --dates dmy or mdy")

// Time reads a date with its time of day, or Unix seconds or milliseconds. asWritten means that it has no zone.
func (r *Row) Time(text string) (t time.Time, asWritten bool) {
	if t, ok := r.usualTime(text); ok {
		return t, true
	}
	if seconds, ok := decimal(text); ok {
		switch whole, _, _ := strings.Cut(text, "."); {
		case countsDays(text):
			r.fail("%.30q looks like a spreadsheet's count of days: save that column as dates and times", text)
			return t, true
		case len(whole) <= 10:
			return time.Unix(int64(seconds), 0).UTC(), false
		case len(whole) == 13:
			return time.UnixMilli(int64(seconds)).UTC(), false
		}
	}
	for _, layout := range [...]string{time.RFC3339, time.RFC1123Z} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, false
		}
	}
	if t, err := time.Parse("20060102150405", text); err == nil {
		return t, true
	}
	return r.spelledTime(text)
}

// countsDays knows a spreadsheet's time, such as 46083.375.
func countsDays(text string) bool {
	if len(text) < 6 || text[5] != '.' {
		return false
	}
	_, ok := decimal(text)
	return ok
}

// usualTime reads "2006-01-02 15:04:05" several times as fast as time.Parse.
func (r *Row) usualTime(text string) (time.Time, bool) {
	if len(text) != 19 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':' {
		return time.Time{}, false
	}
	if text[:10] != r.date {
		midnight, err := time.Parse(time.DateOnly, text[:10])
		if err != nil {
			return time.Time{}, false
		}
		r.date, r.midnight = text[:10], midnight.Unix()
	}
	pair := func(at int) int64 { return 10*int64(text[at]-'0') + int64(text[at+1]-'0') }
	hour, minute, second := pair(11), pair(14), pair(17)
	ok := hour < 24 && max(minute, second) < 60 && max(text[12]-'0', text[15]-'0', text[18]-'0') <= 9
	return time.Unix(r.midnight+3600*hour+60*minute+second, 0).UTC(), ok
}

var (
	spelledParts = regexp.MustCompile(`(?i)^(?:[a-z]{3,9}, )?(.+?),?[ T](\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([ap]m)? ?(z|utc|gmt|[+-]\d\d:?(?:\d\d)?)?$`)
	numericDate  = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d\d|\d{4})$`)
	dateLayouts  = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006"}
)

// spelledTime reads what spreadsheets and databases write.
func (r *Row) spelledTime(text string) (t time.Time, asWritten bool) {
	if parts := spelledParts.FindStringSubmatch(strings.Join(strings.Fields(text), " ")); parts != nil {
		date, clock, half, zone := r.yearFirst(parts[1]), parts[2], strings.ToUpper(parts[3]), parts[4]
		if strings.Count(clock, ":") == 1 {
			clock += ":00"
		}
		layout := " 15:04:05-0700"
		if half != "" {
			layout = " 3:04:05PM-0700"
		}
		offset := "+0000"
		if strings.ContainsAny(zone, "+-") {
			offset = (strings.Replace(zone, ":", "", 1) + "00")[:5]
		}
		for _, dateLayout := range dateLayouts {
			if t, err := time.Parse(dateLayout+layout, date+" "+clock+half+offset); err == nil {
				return t, zone == ""
			}
		}
	}
	r.fail("%.50q is not a time such as 2026-03-02 14:05:00", text)
	return t, true
}

// yearFirst rewrites a date of three numbers that ends in its year. With dots between them, the day comes first.
func (r *Row) yearFirst(date string) string {
	parts := numericDate.FindStringSubmatch(date)
	if parts == nil {
		return date
	}
	day, month, year := parts[1], parts[3], ("20" + parts[4])[len(parts[4])-2:]
	first, _ := strconv.Atoi(day)
	second, _ := strconv.Atoi(month)
	switch {
	case r.dates == "dmy", r.dates == "" && (parts[2] == "." || first > 12 || first == second):
	case r.dates == "mdy", second > 12:
		day, month = month, day
	default:
		r.fail("%q may start with the day or the month: %w", date, errAmbiguousDate)
	}
	return year + "-" + month + "-" + day
}

// Duration reads seconds, or h:mm:ss. An empty cell, NULL and -1 mean that there was no talk.
func (r *Row) Duration(text string) time.Duration {
	const longest = 1e9 // seconds, which Record.Check refuses, and a Duration holds
	if seconds, ok := decimal(text); ok {
		return time.Duration(min(seconds, longest)) * time.Second
	}
	if text == "" || text == "-1" || text == `\N` || strings.EqualFold(text, "null") {
		return 0
	}
	if whole, fraction, ok := strings.Cut(text, ","); ok && len(fraction) != 3 && !strings.Contains(fraction, ",") {
		return r.Duration(whole + "." + fraction)
	}
	if parts := strings.Split(text, ":"); len(parts) == 2 || len(parts) == 3 {
		units := []string{"h", "m", "s"}[3-len(parts):]
		for i := range parts {
			parts[i] += units[i]
		}
		if d, err := time.ParseDuration(strings.Join(parts, "")); err == nil {
			return d
		}
	}
	r.fail("%.50q is not a number of seconds", text)
	return 0
}

// decimal returns the whole part of digits with at most one point.
func decimal(text string) (whole uint64, ok bool) {
	at := 0
	for ; at < len(text) && text[at]-'0' <= 9 && at < 18; at++ {
		whole = 10*whole + uint64(text[at]-'0')
	}
	return whole, at > 0 && (at == len(text) || (text[at] == '.' && strings.Trim(text[at+1:], "0123456789") == ""))
}

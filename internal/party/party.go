// Package party reads the ways in which switches write a party to a call.
package party

import "strings"

// Unwrap takes the display name, scheme and parameters off an address in lower case, such as `"a" <sip:1@b;c>`.
func Unwrap(address string) string {
	if _, inside, ok := strings.Cut(address, "<"); ok {
		address, _, _ = strings.Cut(inside, ">")
	}
	address, _, _ = strings.Cut(address, ";")
	for _, scheme := range [...]string{"'", "sips:", "sip:", "tel:"} {
		address = strings.TrimPrefix(address, scheme)
	}
	return address
}

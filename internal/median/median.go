// Package median finds the middle of some values.
package median

import "slices"

// Of reorders the values. It returns 0 for none.
func Of[T uint32 | float64](values []T) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (float64(values[(len(values)-1)/2]) + float64(values[len(values)/2])) / 2
}

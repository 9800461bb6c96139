// Package median finds the middle of some values, and sorts short lists quickly.
package median

import "slices"

// Few is the most values that [Order] takes.
const Few = 48

// Order sets order[k] to the place of the k-th smallest key. It has no branch to mispredict, which for a
// few keys is worth comparing every pair.
func Order[T uint32 | uint64 | float64](order *[Few]uint8, keys []T) {
	var taken [Few]uint8
	for i, key := range keys {
		rank := uint8(0)
		for _, other := range keys {
			var less uint8
			if other < key {
				less = 1
			}
			rank += less
		}
		order[rank+taken[rank]] = uint8(i)
		taken[rank]++
	}
}

// Of may reorder the values. It returns 0 for none.
func Of[T uint32 | float64](values []T) float64 {
	low, high := (len(values)-1)/2, len(values)/2
	switch {
	case len(values) == 0:
		return 0
	case slices.IsSorted(values):
	case len(values) <= Few:
		var order [Few]uint8
		Order(&order, values)
		low, high = int(order[low]), int(order[high])
	default:
		slices.Sort(values)
	}
	return (float64(values[low]) + float64(values[high])) / 2
}

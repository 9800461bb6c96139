package tokenize

import "unicode/utf8"

// A piece is the fewest whole characters that make pieceBytes: one in Korean or Chinese, three in English.
const (
	pieceBytes = 3
	mostPieces = 4
)

// WithBuckets returns a copy with n more ids, which subwords share by their hashes.
func (v *Vocabulary) WithBuckets(n int) *Vocabulary {
	other := *v
	other.buckets = n
	return &other
}

// AppendSpelling appends what stands for a token that has no id: the buckets of its first
// four pieces, or the unknown id where there are no buckets or it is a marker.
func (v *Vocabulary) AppendSpelling(dst []int32, token string) []int32 {
	if v.buckets == 0 || token[0] == '<' {
		return append(dst, v.unknown)
	}
	for n := 0; token != "" && n < mostPieces; n++ {
		size := pieceSize(token)
		dst, token = append(dst, v.bucket(token[:size])), token[size:]
	}
	return dst
}

// AppendSubwords appends the bucket of the piece at each of a token's characters.
func (v *Vocabulary) AppendSubwords(dst []int32, token string) []int32 {
	if v.buckets == 0 || token[0] == '<' {
		return dst
	}
	for at := range token {
		dst = append(dst, v.bucket(token[at:at+pieceSize(token[at:])]))
	}
	return dst
}

func pieceSize(text string) int {
	size := min(pieceBytes, len(text))
	for size < len(text) && !utf8.RuneStart(text[size]) {
		size++
	}
	return size
}

// bucket hashes with 32-bit FNV-1a, as fastText does.
func (v *Vocabulary) bucket(piece string) int32 {
	hash := uint32(2166136261)
	for i := range len(piece) {
		hash = (hash ^ uint32(piece[i])) * 16777619
	}
	return int32(v.ids.Len()) + int32(hash%uint32(v.buckets))
}

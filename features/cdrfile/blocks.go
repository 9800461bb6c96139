package cdrfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/dialsieve/dialsieve/internal/textfile"
)

// blockBytes is read at a time. It is also the longest that a line may be.
const blockBytes = 1 << 20

// firstBytes is enough for a small file, of which some switches write one a minute.
const firstBytes = 16 << 10

// block is whole lines.
type block struct {
	text      string
	firstLine int
}

// blocks cuts a file into them.
type blocks struct {
	text    *textfile.Reader
	buffer  []byte
	lines   int
	newline string
	// err comes after what has been read.
	err error
}

func openBlocks(r io.Reader, encoding string) (*blocks, error) {
	buffered := bufio.NewReaderSize(r, 1<<16)
	r = buffered
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		r = unzipped
	}
	text, err := textfile.NewReader(r, encoding)
	return &blocks{text: text, buffer: make([]byte, 0, firstBytes)}, err
}

// next returns io.EOF at the end. It swaps the block's memory for *spare, so the block is
// good until spare is given again. With nil, it is good for ever.
func (b *blocks) next(spare *[]byte) (block, error) {
	for b.err == nil && len(b.buffer) < blockBytes {
		if len(b.buffer) == cap(b.buffer) {
			b.buffer = slices.Grow(b.buffer, blockBytes-len(b.buffer))
		}
		var n int
		n, b.err = b.text.Read(b.buffer[len(b.buffer):min(cap(b.buffer), blockBytes)])
		b.buffer = b.buffer[:len(b.buffer)+n]
	}
	if b.newline == "" {
		if b.newline = "\n"; !bytes.Contains(b.buffer, []byte("\n")) {
			b.newline = "\r"
		}
	}
	end := bytes.LastIndexByte(b.buffer, b.newline[0]) + 1
	if errors.Is(b.err, io.EOF) {
		end = len(b.buffer)
	}
	switch {
	case end == 0 && errors.Is(b.err, io.EOF):
		return block{}, io.EOF
	case end == 0 && b.err != nil:
		return block{}, fmt.Errorf("after line %d: %w", b.lines, b.err)
	case end == 0:
		return block{}, fmt.Errorf("line %d is longer than the limit of %d MiB", b.lines+1, blockBytes>>20)
	}
	if spare == nil {
		spare = new([]byte)
	}
	whole := block{unsafe.String(unsafe.SliceData(b.buffer), end), b.lines + 1}
	b.buffer, *spare = append((*spare)[:0], b.buffer[end:]...), b.buffer
	b.lines += strings.Count(whole.text, b.newline)
	return whole, nil
}

// cut takes the first line off a block. It returns "" for one with nothing in it.
func (k *block) cut(newline byte) (line string, number int) {
	line, number = k.text, k.firstLine
	if end := strings.IndexByte(k.text, newline); end >= 0 {
		line, k.text = k.text[:end], k.text[end+1:]
	} else {
		k.text = ""
	}
	k.firstLine++
	// Files that were joined have byte-order marks in the middle.
	if line = strings.TrimPrefix(strings.TrimSuffix(line, "\r"), "\ufeff"); line != "" && line[0]-'0' > 9 && strings.Trim(line, delimiters+` "`) == "" {
		return "", number
	}
	return line, number
}

package tracker

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/dialsieve/dialsieve/internal/atomicfile"
)

// format is the version of the state that Save writes, and the newest that Restore reads.
const format = 1

// Errors from Restore match these with errors.Is.
var (
	ErrDamaged = errors.New("damaged tracker state")
	ErrNewer   = errors.New("tracker state from a newer dialsieve")
)

// header is the first line. The entries, keys and names follow in binary, and then the SHA-256 of it all.
type header struct {
	Format  int    `json:"dialsieve_tracker"`
	Zone    string `json:"zone"`
	Region  string `json:"region"`
	Entries int64  `json:"entries"`
	Keys    int64  `json:"keys"`
	Names   int64  `json:"names"`
}

// savedKey has its call in full. Keys that share a call all name the same one of themselves as First.
type savedKey struct {
	Key, First uint64
	Call       call
}

var order = binary.LittleEndian

// SaveFile is Save to a file. A crash leaves the old file or the new one, whole.
func (t *Tracker) SaveFile(path string) error { return atomicfile.StreamPrivate(path, t.Save) }

// Save writes all that the tracker holds, phone numbers included. Other methods wait for it.
func (t *Tracker) Save(w io.Writer) error {
	t.whole.Lock()
	defer t.whole.Unlock()
	h := header{Format: format, Zone: t.options.Zone.String(), Region: t.plan.name(), Keys: int64(len(t.legs.byKey))}
	for i := range t.shards {
		h.Entries += int64(t.shards[i].size)
	}
	var names []byte
	for _, name := range t.names.Range {
		names, h.Names = append(order.AppendUint16(names, uint16(len(name.(string)))), name.(string)...), h.Names+1
	}

	sum := sha256.New()
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 1<<16) // It keeps its first error for Flush.
	_ = json.NewEncoder(out).Encode(h)
	for i := range t.shards {
		for e := range t.shards[i].all() {
			b := order.AppendUint64(order.AppendUint64(out.AvailableBuffer(), uint64(e.owner)), uint64(e.peer))
			for _, field := range [...]uint32{e.start, e.seconds, e.place, uint32(e.flags)} {
				b = order.AppendUint32(b, field)
			}
			_, _ = out.Write(b)
		}
	}
	first := make(map[*call]uint64, len(t.legs.byKey))
	for key, c := range t.legs.byKey {
		first[c] = cmp.Or(first[c], key)
		_ = binary.Write(out, order, savedKey{key, first[c], *c})
	}
	_, _ = out.Write(names)
	if err := out.Flush(); err != nil {
		return err
	}
	_, err := w.Write(sum.Sum(nil))
	return err
}

// Restore returns a tracker with saved state. The zone must be the one that it was saved with, and so must any region.
func Restore(r io.Reader, o Options) (*Tracker, error) {
	in, sum := bufio.NewReaderSize(r, 1<<16), sha256.New()
	line, _ := in.ReadSlice('\n')
	var h header
	switch err := json.Unmarshal(line, &h); {
	case h.Format > format:
		return nil, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrNewer, h.Format, format)
	case err != nil || h.Format < 1:
		return nil, fmt.Errorf("%w: it does not start with a tracker's header", ErrDamaged)
	}
	sum.Write(line)
	o.Region = cmp.Or(o.Region, h.Region)
	t, err := New(o)
	if err != nil {
		return nil, err
	}
	if t.options.Zone.String() != h.Zone || t.plan.name() != h.Region {
		return nil, fmt.Errorf("the state was saved with the zone %.60q and the region %.20q: restore it with those", h.Zone, h.Region)
	}
	if float64(h.Entries)*entryBytes+float64(h.Keys)*keyBytes+float64(h.Names)*nameBytes > float64(t.options.MaxBytes) {
		return nil, fmt.Errorf("%w: the state needs more than %d MiB", ErrFull, t.options.MaxBytes>>20)
	}
	if err := t.readBody(io.TeeReader(in, sum), h); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if rest, _ := in.Peek(sha256.Size + 1); !bytes.Equal(rest, sum.Sum(nil)) {
		return nil, fmt.Errorf("%w: it does not match its checksum", ErrDamaged)
	}
	return t, nil
}

func (t *Tracker) readBody(in io.Reader, h header) error {
	var b [entryBytes]byte
	for range h.Entries {
		if _, err := io.ReadFull(in, b[:]); err != nil {
			return err
		}
		e := entry{number(order.Uint64(b[:])), number(order.Uint64(b[8:])), order.Uint32(b[16:]), order.Uint32(b[20:]), order.Uint32(b[24:]), flags(order.Uint32(b[28:]))}
		if !e.owner.valid() || !e.peer.valid() {
			return errors.New("a number is too long")
		}
		t.shards[shardOf(e.owner)].append(&t.memory, e)
		t.used.Add(entryBytes)
	}
	for range h.Keys {
		var k savedKey
		if err := binary.Read(in, order, &k); err != nil {
			return err
		}
		if !k.Call.Caller.valid() || !k.Call.Callee.valid() {
			return errors.New("a number is too long")
		}
		t.legs.byKey[k.Key] = cmp.Or(t.legs.byKey[k.First], &k.Call)
		t.used.Add(keyBytes)
	}
	for range h.Names {
		if _, err := io.ReadFull(in, b[:2]); err != nil {
			return err
		}
		name := make([]byte, order.Uint16(b[:]))
		if _, err := io.ReadFull(in, name); err != nil {
			return err
		}
		t.keepName(nameNumber(string(name)), string(name))
	}
	return nil
}

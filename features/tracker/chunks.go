package tracker

import (
	"sync"

	"github.com/dialsieve/dialsieve/internal/hugepage"
)

const chunkEntries = 256

type chunk [chunkEntries]entry

// chunks hands out the shards' memory from slabs, which double in size up to 16 MiB, and takes it back for reuse.
type chunks struct {
	sync.Mutex
	free []*chunk
	slab []chunk
	made int
}

func (c *chunks) take() (taken *chunk) {
	c.Lock()
	defer c.Unlock()
	if last := len(c.free) - 1; last >= 0 {
		taken, c.free = c.free[last], c.free[:last]
		return taken
	}
	if len(c.slab) == 0 {
		c.slab = hugepage.Make[chunk](min(max(1, c.made), 2048))
		c.made += len(c.slab)
	}
	taken, c.slab = &c.slab[0], c.slab[1:]
	return taken
}

func (c *chunks) giveBack(used []*chunk) {
	for _, k := range used {
		*k = chunk{}
	}
	c.Lock()
	defer c.Unlock()
	c.free = append(c.free, used...)
}

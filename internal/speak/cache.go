package speak

import "sync"

// maxMemoryBytes holds the stock of a small site.
const maxMemoryBytes = 64 << 20

// Cache keeps clips between runs.
type Cache interface {
	Get(key string) []byte
	Put(key string, value []byte) error
}

// spillCache keeps in memory what the disk will not take, so that a full disk does not silence the box.
type spillCache struct {
	disk, seed Cache // either may be nil

	mu     sync.Mutex
	memory map[string][]byte
	bytes  int
}

func (c *spillCache) get(key string) []byte {
	c.mu.Lock()
	clip := c.memory[key]
	c.mu.Unlock()
	for _, cache := range []Cache{c.disk, c.seed} {
		if clip == nil && cache != nil {
			clip = cache.Get(key)
		}
	}
	return clip
}

func (c *spillCache) put(key string, clip []byte) {
	if c.disk != nil && c.disk.Put(key, clip) == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes += len(clip); c.memory == nil || c.bytes > maxMemoryBytes {
		c.memory, c.bytes = map[string][]byte{}, len(clip)
	}
	c.memory[key] = clip
}

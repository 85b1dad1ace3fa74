package speak

import (
	"encoding/binary"
	"math"
	"sync"
)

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

// encodeClip gives 16-bit samples, and never none, so that a phrase with no sound is still found.
func encodeClip(samples []float32) []byte {
	clip := make([]byte, 2, 2+2*len(samples))
	for _, sample := range samples {
		clip = binary.LittleEndian.AppendUint16(clip, uint16(int16(max(-1, min(1, sample))*math.MaxInt16)))
	}
	return clip
}

func decodeClip(clip []byte) []float32 {
	samples := make([]float32, len(clip)/2)
	for i := range samples {
		samples[i] = float32(int16(binary.LittleEndian.Uint16(clip[2*i:]))) / math.MaxInt16
	}
	return samples
}

package listen

import (
	"sync"
	"time"
)

// bounce is longer than a switch's contacts chatter, and far shorter than a tap.
const bounce = 15 * time.Millisecond

// keys joins every talk key into one, which is down while any is.
type keys struct {
	mu   sync.Mutex
	down int
}

// Key is one talk key, such as a switch or a console's button. It may be used concurrently, and never blocks.
type Key struct {
	listener            *Listener
	raw, told, settling bool
}

// NewKey adds a key, which is up.
func (l *Listener) NewKey() *Key { return &Key{listener: l} }

// Talking reports whether any key is down.
func (l *Listener) Talking() bool {
	l.keys.mu.Lock()
	defer l.keys.mu.Unlock()
	return l.keys.down > 0
}

// Set passes a change on at once, and then ignores chatter, which would otherwise count as the taps of a hold.
func (k *Key) Set(down bool) {
	k.listener.keys.mu.Lock()
	defer k.listener.keys.mu.Unlock()
	k.raw = down
	k.tell()
}

// Lose ends a press whose key has gone, and with it the rest of what was being said.
func (k *Key) Lose() {
	k.listener.keys.mu.Lock()
	defer k.listener.keys.mu.Unlock()
	if k.told {
		k.listener.lost.Store(true)
	}
	k.raw, k.settling = false, false
	k.tell()
}

func (k *Key) tell() {
	if k.settling || k.raw == k.told {
		return
	}
	all := &k.listener.keys
	k.told, k.settling = k.raw, true
	all.down += map[bool]int{true: 1, false: -1}[k.told]
	k.listener.offer(input{down: all.down > 0})
	time.AfterFunc(bounce, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		k.settling = false
		k.tell()
	})
}

package dialog

// lock is a mutex that serves its waiters in the order in which they came, so that no turn overtakes another.
// It may be held while a timer runs, which a sync.Mutex may not be under a simulated clock.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

func (l lock) Lock()   { l <- struct{}{} }
func (l lock) Unlock() { <-l }

func (l lock) TryLock() bool {
	select {
	case l <- struct{}{}:
		return true
	default:
		return false
	}
}

package aggregator

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const ms = time.Millisecond

// driver runs an aggregator against the bubble's clock, as the daemon does against the real one.
type driver struct {
	*Aggregator[string]
	t       *testing.T
	start   time.Time
	batches []string
	states  []State
	hang    bool
	stuck   int
}

func scenario(t *testing.T, run func(d *driver)) {
	synctest.Test(t, func(t *testing.T) {
		d := &driver{Aggregator: New[string](), t: t, start: time.Now()}
		d.OnState = func(s State) { d.states = append(d.states, s) }
		run(d)
	})
}

func (d *driver) execute(due [][]Operation[string]) {
	for _, batch := range due {
		var values []string
		for _, op := range batch {
			values = append(values, op.Value)
		}
		d.batches = append(d.batches, fmt.Sprint(time.Since(d.start), values))
	}
	if !d.hang {
		d.Finish()
	}
}

func (d *driver) add(kind string, priority Priority, values ...string) {
	for _, value := range values {
		d.execute(d.Add(Operation[string]{kind, priority, value}, time.Now()))
	}
}

func (d *driver) record(values ...string) { d.add("record", Deferred, values...) }

func (d *driver) wait(length time.Duration) {
	end := time.Now().Add(length)
	for deadline, set := d.Deadline(); set && !deadline.After(end); deadline, set = d.Deadline() {
		time.Sleep(time.Until(deadline))
		due, stuck := d.Tick(time.Now())
		if d.execute(due); stuck {
			d.stuck++
		}
	}
	time.Sleep(time.Until(end))
}

func (d *driver) want(batches ...string) {
	d.t.Helper()
	if d.wait(time.Minute); !slices.Equal(d.batches, batches) || d.State() != Idle {
		d.t.Errorf("batches %q in state %s, want %q and idle", d.batches, d.State(), batches)
	}
}

func TestOneOperationRunsAfterTheWindow(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a")
		d.want("1.5s [a]")
	})
}

func TestLaterOperationsJoinWithoutRestartingTheWindow(t *testing.T) {
	scenario(t, func(d *driver) {
		for _, value := range []string{"a", "b", "c"} {
			d.record(value)
			d.wait(600 * ms)
		}
		d.want("1.5s [a b c]")
	})
}

func TestImmediateOperationFlushesThenGoesAlone(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a", "b")
		d.wait(100 * ms)
		d.add("record", Immediate, "now")
		d.want("100ms [a b]", "100ms [now]")
	})
}

func TestSilenceOfOneSecondAndItsBufferBeatTheWindow(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a", "b")
		d.SpeechEnded(time.Now())
		d.want("1.3s [a b]")
	})
}

func TestSilenceCountsFromTheSoundNotFromTheText(t *testing.T) {
	scenario(t, func(d *driver) {
		d.SpeechStarted()
		d.wait(900 * ms)
		d.record("a")
		d.SpeechEnded(d.start)
		d.want("1.3s [a]")
	})
}

func TestShortPauseDoesNotTrigger(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a")
		d.SpeechEnded(time.Now())
		d.wait(500 * ms)
		d.SpeechStarted()
		d.wait(500 * ms)
		d.record("b")
		d.SpeechEnded(time.Now())
		d.want("1.5s [a b]")
	})
}

func TestSpeechWithinTheBufferKeepsTheBatchOpen(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a")
		d.SpeechEnded(time.Now())
		d.wait(1200 * ms)
		d.SpeechStarted()
		d.wait(time.Second)
		d.record("b")
		d.SpeechEnded(time.Now())
		d.want("2.2s [a b]")
	})
}

func TestWithoutADetectorTheWindowApplies(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a", "b")
		d.want("1.5s [a b]")
	})
}

func TestOldSilenceDoesNotCutANewWindow(t *testing.T) {
	scenario(t, func(d *driver) {
		d.SpeechEnded(time.Now())
		d.wait(10 * time.Second)
		d.record("a")
		d.want("11.5s [a]")
	})
}

func TestChangeOfKindFlushesInOrder(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a", "b")
		d.add("navigate", Immediate, "map")
		d.record("c")
		d.add("command", Deferred, "go")
		d.want("0s [a b]", "0s [map]", "0s [c]", "1.5s [go]")
	})
}

func TestSameKindDoesNotFlush(t *testing.T) {
	scenario(t, func(d *driver) {
		if d.record("a", "b"); len(d.batches) > 0 || d.State() != Waiting {
			d.t.Errorf("flushed %q, state %s", d.batches, d.State())
		}
		d.want("1.5s [a b]")
	})
}

func TestChangeOfPriorityFlushes(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a", "b")
		d.add("record", Normal, "question")
		d.want("0s [a b]", "0s [question]")
	})
}

func TestTenthOperationFlushes(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("1", "2", "3", "4", "5", "6", "7", "8", "9")
		d.wait(ms)
		d.record("10", "11")
		d.want("1ms [1 2 3 4 5 6 7 8 9 10]", "1.501s [11]")
	})
}

func TestCapacityIsBoundedAndTakesEffectAtOnce(t *testing.T) {
	scenario(t, func(d *driver) {
		for capacity, valid := range map[int]bool{0: false, 1: true, 100: true, 101: false} {
			if _, err := d.SetCapacity(capacity, time.Now()); (err == nil) != valid {
				d.t.Errorf("capacity %d: %v", capacity, err)
			}
		}
		_, _ = d.SetCapacity(5, time.Now())
		d.record("1", "2", "3", "4", "5", "6", "7")
		due, _ := d.SetCapacity(2, time.Now())
		d.execute(due)
		d.want("0s [1 2 3 4 5]", "0s [6 7]")
	})
}

func TestStatesComeInOrder(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a")
		if d.wait(2 * time.Second); !slices.Equal(d.states, []State{Collecting, Waiting, Executing, Idle}) {
			d.t.Errorf("states %v", d.states)
		}
	})
}

func TestFailedBatchIsNotTriedAgainAndBlocksNothing(t *testing.T) {
	scenario(t, func(d *driver) {
		d.hang = true
		d.record("fails")
		if d.wait(2 * time.Second); d.State() != Executing {
			d.t.Fatalf("state %s", d.State())
		}
		d.hang = false
		d.Finish()
		d.record("next")
		d.want("1.5s [fails]", "3.5s [next]")
	})
}

func TestEndlessSpeechIsCutAtThreeSeconds(t *testing.T) {
	scenario(t, func(d *driver) {
		d.record("a")
		d.SpeechStarted()
		d.want("3s [a]")
	})
}

func TestStuckExecutionResetsAfterFiveSecondsAndLosesNothing(t *testing.T) {
	scenario(t, func(d *driver) {
		d.hang = true
		d.add("navigate", Immediate, "hangs")
		d.record("a")
		if d.want("0s [hangs]", "5s [a]"); d.stuck != 2 {
			d.t.Errorf("stuck %d times, want 2", d.stuck)
		}
	})
}

func TestEndOfTurnFlushesAndAHoldDiscardsOnlyCommands(t *testing.T) {
	scenario(t, func(d *driver) {
		d.add("command", Deferred, "go")
		dropped := d.Discard("command")
		d.record("a")
		if kept := d.Discard("command"); len(dropped) != 1 || kept != nil {
			d.t.Errorf("dropped %v, then %v", dropped, kept)
		}
		d.execute(d.Flush(time.Now()))
		d.want("0s [a]")
	})
}

func TestEveryOperationComesOutOnceInOrderAndInTime(t *testing.T) {
	for seed := range uint64(200) {
		random, a, now := rand.New(rand.NewPCG(seed, 0)), New[int](), time.Unix(1e9, 0)
		var addedAt []time.Time
		next := 0
		take := func(due [][]Operation[int]) {
			for _, batch := range due {
				for _, op := range batch {
					if op.Value != next || op.Kind != batch[0].Kind || len(batch) > DefaultCapacity || now.Sub(addedAt[next]) > longestWait {
						t.Fatalf("seed %d: got %v when %d was next", seed, batch, next)
					}
					next++
				}
			}
			a.Finish()
		}
		for step := range 700 {
			switch roll := random.IntN(10); {
			case step >= 600:
			case roll < 3:
				addedAt = append(addedAt, now)
				take(a.Add(Operation[int]{fmt.Sprint(random.IntN(20) / 19), Priority(max(0, random.IntN(40)-37)), len(addedAt) - 1}, now))
			case roll == 3:
				a.SpeechStarted()
			case roll == 4:
				a.SpeechEnded(now)
			}
			now = now.Add(100 * ms)
			due, _ := a.Tick(now)
			take(due)
		}
		if next != len(addedAt) {
			t.Fatalf("seed %d: %d of %d came out", seed, next, len(addedAt))
		}
	}
}

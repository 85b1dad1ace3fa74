package faults

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"voiced/internal/intent"
	"voiced/internal/testenv"
	"voiced/internal/understand"
)

var (
	firstSeed = flag.Uint64("first", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 300, "how many seeds to run")
)

func TestThePromisesHoldUnderFaults(t *testing.T) {
	s := &stage{recogniser: &scriptedRecogniser{silence: make([]float32, 2*shortestAudio)}}
	engines := understand.NewEngines(s.recogniser)
	for _, edition := range editions {
		s.understanders = append(s.understanders, testenv.Must(understand.New(loadSite(t, edition), engines))(t))
	}
	var utterances, moves, holds, restarts int
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		synctest.Test(t, func(t *testing.T) {
			h, broken := s.run(t, seed)
			if len(broken) > 0 || t.Failed() {
				t.Fatalf("seed %d (run it with -args -first %[1]d -seeds 1):\n%s\n\n%s", seed, strings.Join(broken, "\n"), h)
			}
			utterances, restarts = utterances+len(h.utterances)-1, restarts+len(h.outages)
			for _, log := range h.vehicles {
				for _, r := range log.received {
					if r.Action == intent.Hold {
						holds++
					} else if !r.Action.IsCamera() {
						moves++
					}
				}
			}
		})
	}
	fmt.Printf("%d seeds: %d utterances, %d restarts, %d movements and %d holds received\n", *seeds, utterances, restarts, moves, holds)
	if *seeds >= 100 && min(moves, holds) < int(*seeds) {
		t.Error("too little reached the vehicles for the run to prove anything")
	}
}

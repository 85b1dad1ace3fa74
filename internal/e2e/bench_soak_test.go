package e2e

import (
	"flag"
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"voiced/internal/testenv"
)

var soakTurns = flag.Int("turns", 0, "how many turns the soak has; every tenth is audio")

// rest waits until the box has said everything, put the voice away and given back its scratch memory.
// At work, those two come and go by hundreds of megabytes, which would hide a leak or pass for one.
func (w *wholeBox) rest() {
	const voiceIsKept = time.Minute
	for began := time.Now(); ; time.Sleep(time.Second) {
		if _, spoke := w.sounded(); min(time.Since(began), time.Since(spoke)) > voiceIsKept+5*time.Second {
			return
		}
	}
}

// BenchmarkSoak fails if the box holds more of anything after a later quarter of the run than after the first.
func BenchmarkSoak(b *testing.B) {
	if *soakTurns == 0 {
		b.Skip("`make soak` runs it")
	}
	clips, w := longCommands(b), newWholeBox(b, "ptt")
	for _, clip := range clips[:2] {
		clips = append(clips, noisy(b, clip, 6))
	}
	for _, text := range []string{"确认", "一号机在哪", "全体返航"} {
		clips = append(clips, testenv.Synthetic(b, text))
	}
	o, console := w.ordeal, w.page()
	metric := func(name string) float64 {
		_, all, _ := console.fetch("GET", "/metrics", console.bearer()...)
		return testenv.Must(strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindStringSubmatch(all)[1], 64))(b)
	}
	gauges := []struct {
		name string
		// slack is how far it may rise above its first reading.
		slack float64
		read  func() float64
	}{
		// The daemon keeps up to 48 MiB of scratch. Mapped files are left out: the journal grows, and the kernel can drop its pages.
		{"MB of anonymous memory", 50, func() float64 { return w.megabytes("RssAnon") }},
		// The collector's goal is twice what it last found alive.
		{"MB of live Go heap", 3, func() float64 { return metric("go_memstats_next_gc_bytes") / 2e6 }},
		{"goroutines", 2, func() float64 { return metric("go_goroutines") }},
		{"descriptors", 2, func() float64 { return metric("process_open_fds") }},
	}
	readings := map[string][]float64{}
	for turn := 1; turn <= *soakTurns; turn++ {
		switch clip := clips[o.random.IntN(len(clips))]; {
		case turn%100 == 0:
			w.talk(clip)
			time.Sleep(time.Second)
		case turn%10 == 0:
			testenv.Must(o.client.Play(b.Context(), clip))(b)
		default:
			texts := []string{o.someCommand(), o.someCommand(), "确认", "确认", "二号机电量多少", "打车三十五", "你把绳子递给我", "谁离水库最近"}
			testenv.Must(o.client.Type(b.Context(), texts[o.random.IntN(len(texts))]))(b)
		}
		if turn%(*soakTurns/4) == 0 {
			w.rest()
			for _, g := range gauges {
				readings[g.name] = append(readings[g.name], g.read())
				values := readings[g.name]
				fmt.Printf("%s, at rest after each quarter: %.0f\n", g.name, values)
				if values[len(values)-1] > values[0]+g.slack {
					b.Errorf("%s grew", g.name)
				}
			}
		}
	}
	fmt.Printf("%d turns, and %d orders\n", *soakTurns, len(o.arrivals()))
}

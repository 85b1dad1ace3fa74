package e2e

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"voiced/internal/testenv"
)

var soakTurns = flag.Int("turns", 0, "how many turns the soak has; every tenth is audio")

// BenchmarkSoak fails if the last quarter of the run needs more of anything than the second.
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
	// What is mapped from files is left out: the journal grows, and the kernel can drop its pages.
	gauges := map[string]func() float64{
		"MB of anonymous memory": func() float64 { return w.megabytes("RssAnon") },
		"goroutines":             func() float64 { return metric("go_goroutines") },
		"descriptors":            func() float64 { return metric("process_open_fds") },
	}
	const samples = 40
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
		if turn%(*soakTurns/samples) == 5 {
			for name, read := range gauges {
				readings[name] = append(readings[name], read())
			}
		}
	}
	for name, values := range readings {
		var quarters []float64
		for quarter := range slices.Chunk(values, samples/4) {
			quarters = append(quarters, percentile(quarter, 50))
		}
		if fmt.Printf("%s in each quarter: %.0f\n", name, quarters); quarters[3] > 1.03*quarters[1]+2 {
			b.Errorf("%s grew: %.0f", name, values)
		}
	}
	fmt.Printf("%d turns, and %d orders\n", *soakTurns, len(o.arrivals()))
}

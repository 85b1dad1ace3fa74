package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/eval"
	"voiced/internal/testenv"
)

var threads = flag.Int("threads", 2, "how many the daemon's recogniser has in the benchmarks")

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func report(what string, millis []float64) {
	fmt.Printf("%-64s p50 %8.2f ms   p99 %8.2f ms   n=%d\n", what, percentile(millis, 50), percentile(millis, 99), len(millis))
}

func millisBetween(from, to time.Time) float64 { return to.Sub(from).Seconds() * 1000 }

func heldOut(b testing.TB, name string) (texts []string) {
	cases, _, err := eval.Load(filepath.Join(testenv.Root(), "internal", "eval", "testdata", "heldout-"+name+".jsonl"))
	testenv.Check(b, err)
	for _, c := range cases {
		texts = append(texts, c.Text)
	}
	return texts
}

// trimmed ends with the speech, and not with the breath or the room after it.
func trimmed(speech []float32) []float32 {
	for floor := slices.Max(speech) / 20; speech[len(speech)-1] < floor; {
		speech = speech[:len(speech)-1]
	}
	return speech
}

// longCommands each last about three seconds, and pass the checks while the drones are parked.
func longCommands(b testing.TB) (clips [][]float32) {
	var length time.Duration
	for _, text := range []string{
		"派一号无人机去化工厂，高度五十米", "让二号无人机飞到水库，高度八十米", "派七号无人机去安置点，然后返航", "三号无人机起飞，然后向北飞两百米", "让十二号无人机去学校，高度六十米",
	} {
		clips = append(clips, trimmed(testenv.Synthetic(b, text)))
		length += audio.Duration(len(clips[len(clips)-1]))
	}
	fmt.Printf("the commands last %.1f s on average\n", length.Seconds()/float64(len(clips)))
	return clips
}

func (b *box) proc(file string) string {
	return string(testenv.Must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", b.daemon.Process.Pid, file)))(b.t))
}

// megabytes reads a field of the daemon's status, such as VmRSS.
func (b *box) megabytes(field string) float64 {
	return testenv.Must(strconv.ParseFloat(regexp.MustCompile(field + `:\s*(\d+)`).FindStringSubmatch(b.proc("status"))[1], 64))(b.t) * 1024 / 1e6
}

// cpuShare is the percentage of one core that the daemon uses over some time.
func (b *box) cpuShare(over time.Duration) float64 {
	ticks := func() (sum float64) {
		stat := b.proc("stat")
		for _, field := range strings.Fields(stat[strings.LastIndex(stat, ")"):])[12:14] {
			sum += testenv.Must(strconv.ParseFloat(field, 64))(b.t)
		}
		return sum
	}
	before := ticks()
	time.Sleep(over)
	return (ticks() - before) / over.Seconds() // there are 100 ticks in a second
}

// awaitFullCache takes minutes the first time.
func (b *box) awaitFullCache() {
	for busy := true; busy; {
		busy = b.cpuShare(3*time.Second) > 30
	}
}

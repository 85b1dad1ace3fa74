package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/models"
	"voiced/internal/router"
	"voiced/internal/testenv"
	"voiced/internal/understand"
	"voiced/store"
)

// aLongCommand lasts about three seconds.
const aLongCommand = "派一号无人机去化工厂，高度五十米"

func report(stage string, millis []float64) {
	slices.Sort(millis)
	fmt.Printf("%-46s p50 %8.2f ms   p99 %8.2f ms   n=%d\n", stage, millis[len(millis)/2], millis[len(millis)*99/100], len(millis))
}

func millisSince(from, to time.Time) float64 { return to.Sub(from).Seconds() * 1000 }

func threeSeconds(b *testing.B) []float32 {
	speech := testenv.Synthetic(b, aLongCommand)
	return append(speech, make([]float32, max(0, 3*audio.Rate-len(speech)))...)
}

func BenchmarkUnderstanding(b *testing.B) {
	engines, folder := understand.NewEngines(), testenv.Models(b, models.SileroVAD, models.WhisperBase, models.WhisperSmall, models.BGESmallZh)
	defer engines.Close()
	testenv.Check(b, engines.LoadRouter(b.Context(), folder, router.DefaultSettings()))
	testenv.Check(b, engines.LoadRecognisers(folder, 2, models.WhisperBase, models.WhisperSmall))
	u := testenv.Must(understand.New(testenv.Site(b), engines))(b)

	millis := map[string][]float64{}
	for range 100 {
		for _, text := range []string{
			toThePlant, "二号机向北飞二百五十米", "全体返航", "三号机去水库拍张照就回来", "停",
			"让二号机顺着河边飞一段", "你好啊，辛苦啦", "帮我订个晚上的外卖", "那边的情况现在怎么样了", "老李你把那根绳子递给我一下",
		} {
			m := testenv.Must(u.Text(b.Context(), text))(b)
			tier := map[bool]string{true: "embedding", false: "grammar"}[m.Millis["embedding"] > 0]
			millis[tier] = append(millis[tier], m.Millis["total"])
		}
	}
	report("routing, settled by the grammar", millis["grammar"])
	report("routing, grammar and then bge", millis["embedding"])

	speech := threeSeconds(b)
	for range 100 {
		m := testenv.Must(u.Recording(b.Context(), speech))(b)
		millis["vad"], millis["asr"] = append(millis["vad"], m.Millis["vad"]), append(millis["asr"], m.Millis["asr"])
	}
	report("finding speech in a recording", millis["vad"])
	report(fmt.Sprintf("recognising %.1f s", audio.Duration(len(speech)).Seconds()), millis["asr"])
}

func BenchmarkJournal(b *testing.B) {
	journal := testenv.Must(store.OpenJournal(b.TempDir()))(b)
	defer func() { testenv.Check(b, journal.Close()) }()
	var millis []float64
	for i := range 300 {
		began := time.Now()
		testenv.Check(b, journal.Append(store.Entry{Type: "command", ID: fmt.Sprint(i), Status: store.Sent, Text: aLongCommand}))
		millis = append(millis, millisSince(began, time.Now()))
	}
	report("journalling a command, with fsync", millis)
}

// cpuShare is the percentage of one core that the daemon uses while something is done.
func (b *box) cpuShare(during func()) float64 {
	ticks := func() (sum float64) {
		stat := string(testenv.Must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", b.daemon.Process.Pid)))(b.t))
		for _, field := range strings.Fields(stat[strings.LastIndex(stat, ")"):])[12:14] {
			sum += testenv.Must(strconv.ParseFloat(field, 64))(b.t)
		}
		return sum
	}
	began, before := time.Now(), ticks()
	during()
	return (ticks() - before) / time.Since(began).Seconds() // there are 100 ticks in a second
}

// awaitFullCache takes minutes the first time.
func (b *soundBox) awaitFullCache() {
	for busy := true; busy; {
		busy = b.cpuShare(func() { time.Sleep(3 * time.Second) }) > 30
	}
}

func BenchmarkSpokenTurn(b *testing.B) {
	speech := threeSeconds(b)
	box := newSoundBox(b).plugIn(48000, 2).launch("ptt", "spk", 1)
	box.awaitFullCache()
	var readBack, sent []float64
	for range 30 {
		box.talk(speech)
		released := time.Now()
		box.await(itsReadBack)
		testenv.Eventually(b, "sound", func() bool { first, _ := box.sounded(); return !first.IsZero() })
		first, _ := box.sounded()
		readBack = append(readBack, millisSince(released, first))
		box.say("取消")
	}
	for range 30 {
		began := time.Now()
		box.say("二号机拍照")
		sent = append(sent, millisSince(began, time.Now()))
	}
	report("key release to the first read-back sample", readBack)
	report("`voiced say`: start, check, journal, publish", sent)
}

func BenchmarkListening(b *testing.B) {
	for _, mode := range []string{"ptt", "open"} {
		b.Run(mode, func(b *testing.B) {
			box := newSoundBox(b).plugIn(48000, 2).launch(mode, "spk", 1)
			box.awaitFullCache()
			fmt.Printf("%-46s %.1f%% of a core\n", "listening, mode "+mode+", six vehicles at 5 Hz", box.cpuShare(func() { time.Sleep(15 * time.Second) }))
		})
	}
}

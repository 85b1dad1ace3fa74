package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"voiced/internal/eval"
	"voiced/internal/testenv"
)

// wholeBox has every default model, a full phrase cache, and a recorder on its microphone.
type wholeBox struct {
	*soundBox
	ordeal     *ordeal
	microphone recorder
}

func newWholeBox(b *testing.B, mode string) *wholeBox {
	w := &wholeBox{soundBox: newSoundBox(b).plugIn(48000, 2)}
	w.record("mic", &w.microphone)
	w.settings = fmt.Sprintln("threads:", *threads)
	w.ordeal = newOrdeal(w.box, w.configuration(mode, "spk"))
	w.start()
	w.awaitFullCache()
	w.restart()
	w.awaitFleet()
	w.awaitFullCache()
	return w
}

func (w *wholeBox) restart() (millis float64) {
	w.signal(syscall.SIGTERM)
	testenv.Check(w.t, w.daemon.Wait())
	from, began := len(w.output.String()), time.Now()
	w.run()
	testenv.Eventually(w.t, "the microphone", func() bool { return strings.Contains(w.output.String()[from:], "the microphone is working") })
	return millisBetween(began, time.Now())
}

// onWire does something, and gives when an action first reached a vehicle afterwards. That is zero if it never did.
func (w *wholeBox) onWire(action string, do func()) time.Time {
	before := len(w.ordeal.arrivals())
	do()
	for deadline := time.Now().Add(3 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		later := w.ordeal.arrivals()[before:]
		if i := slices.IndexFunc(later, func(a arrival) bool { return string(a.Action) == action }); i >= 0 {
			return later[i].at
		}
	}
	return time.Time{}
}

func noisy(b *testing.B, speech []float32, snrDB float64) []float32 {
	return eval.Mix(speech, testenv.Recording(b, "noise", "drone_001.wav"), snrDB, rand.New(rand.NewPCG(1, 1)))
}

func BenchmarkReadBack(b *testing.B) {
	clips, w := longCommands(b), newWholeBox(b, "ptt")
	for _, linger := range []time.Duration{0, 250 * time.Millisecond} {
		var millis, lingered []float64
		for i := range 25 {
			w.talk(slices.Concat(clips[i%len(clips)], testenv.Silence(linger)))
			released := time.Now()
			testenv.Eventually(b, "sound", func() bool { first, _ := w.sounded(); return !first.IsZero() })
			first, _ := w.sounded()
			if _, spoke := w.microphone.sounded(); strings.Contains(w.say("取消").Reply, "已取消") {
				millis, lingered = append(millis, millisBetween(released, first)), append(lingered, millisBetween(spoke, released))
			}
		}
		report(fmt.Sprintf("key release, %.0f ms after the speech, to the first read-back sample", percentile(lingered, 50)), millis)
	}
}

func BenchmarkHold(b *testing.B) {
	stop, hard, w := trimmed(testenv.Word(b, "停")), noisy(b, longCommands(b)[1], 3), newWholeBox(b, "ptt")
	w.ordeal.command("一号机起飞")
	w.await("一号机已到达")
	byVoice := func(what string, count int) {
		var millis []float64
		for range count {
			w.key(true)
			arrived := w.onWire("hold", func() { w.play(stop) })
			if _, spoke := w.microphone.sounded(); !arrived.IsZero() {
				millis = append(millis, millisBetween(spoke, arrived))
			}
			w.key(false)
			time.Sleep(700 * time.Millisecond)
		}
		report(fmt.Sprintf("end of 停, said %d times, to the hold on the wire, %s", count, what), millis)
	}
	byVoice("idle", 20)

	w.ordeal.random = rand.New(rand.NewPCG(rand.Uint64(), 0))
	// Each note is new, so the voice is always making one and the disk writing one.
	ctx, cancel := context.WithCancel(b.Context())
	var busy sync.WaitGroup
	defer busy.Wait()
	defer cancel()
	busy.Go(func() {
		for ctx.Err() == nil {
			_, _ = w.ordeal.client.Play(ctx, hard)
		}
	})
	busy.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			w.ordeal.note()
		}
	})
	byVoice("busy", 50)
	var byKey, byButton []float64
	console := w.page()
	for range 50 {
		var asked time.Time
		arrived := w.onWire("hold", func() {
			for _, down := range []bool{true, false, true, false, true, false} {
				time.Sleep(50 * time.Millisecond)
				asked = time.Now()
				w.key(down)
			}
		})
		byKey = append(byKey, millisBetween(asked, arrived))
		time.Sleep(500 * time.Millisecond)
		asked = time.Now()
		byButton = append(byButton, millisBetween(asked, w.onWire("hold", func() { console.fetch("POST", "/api/hold", console.bearer()...) })))
		time.Sleep(500 * time.Millisecond)
	}
	if slices.Min(slices.Concat(byKey, byButton)) < 0 {
		b.Fatal("a hold was lost")
	}
	report("the key's third tap to the hold on the wire, busy", byKey)
	report("the console's button to the hold on the wire, busy", byButton)
}

func BenchmarkConfirmation(b *testing.B) {
	w := newWholeBox(b, "ptt")
	var millis []float64
	for i := range 200 {
		testenv.Must(w.ordeal.client.Type(b.Context(), "一号机去"+[]string{"北门", "西门"}[i%2]))(b)
		asked, reply := time.Now(), ""
		switch arrived := w.onWire("goto", func() { reply = testenv.Must(w.ordeal.client.Type(b.Context(), "确认"))(b).Reply }); {
		case !arrived.IsZero():
			millis = append(millis, millisBetween(asked, arrived))
		case !strings.Contains(reply, "位置已经变了"): // the drone is simulated at thirty times its speed
			b.Fatal("nothing was sent: ", reply)
		}
	}
	report("a typed 确认 to the command on the wire, with fsync", millis)
}

func BenchmarkStartAndMemory(b *testing.B) {
	clips, w := longCommands(b), newWholeBox(b, "ptt")
	var millis []float64
	for range 10 {
		millis = append(millis, w.restart())
	}
	report("warm start to listening", millis)
	w.awaitFullCache()
	fmt.Printf("resident memory after starting: %.0f MB\n", w.megabytes("VmRSS"))
	for _, clip := range clips {
		testenv.Must(w.ordeal.client.Play(b.Context(), noisy(b, clip, 6)))(b)
		w.say("取消")
	}
	time.Sleep(5 * time.Second)
	fmt.Printf("resident memory after noisy speech: %.0f MB, and %.0f MB at the most\n", w.megabytes("VmRSS"), w.megabytes("VmHWM"))
	w.say(fmt.Sprint("记录编号", time.Now().Unix()))
	time.Sleep(10 * time.Second)
	fmt.Printf("resident memory after saying what the cache lacks: %.0f MB\n", w.megabytes("VmRSS"))
}

func BenchmarkListening(b *testing.B) {
	for _, mode := range []string{"ptt", "open"} {
		b.Run(mode, func(b *testing.B) {
			fmt.Printf("listening in mode %s, with six vehicles at 5 Hz: %.1f%% of a core\n", mode, newWholeBox(b, mode).cpuShare(15*time.Second))
		})
	}
}

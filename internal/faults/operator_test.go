package faults

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/dialog"
	"voiced/internal/listen"
)

// holdRecognition is the longest that one reading of a hold takes. Other speech may take much longer.
const holdRecognition = 300 * time.Millisecond

// scriptedRecogniser knows each utterance by the length of its audio.
type scriptedRecogniser struct {
	mu      sync.Mutex
	silence []float32
	script  []scripted
}

type scripted struct {
	text  string
	takes time.Duration
}

const shortestAudio = 5 * audio.Rate

func (r *scriptedRecogniser) audioOf(text string, takes time.Duration) []float32 {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = append(r.script, scripted{text, takes})
	return r.silence[:shortestAudio+len(r.script)-1]
}

func (r *scriptedRecogniser) Recognise(ctx context.Context, samples []float32, _ string) (asr.Reading, error) {
	r.mu.Lock()
	s := r.script[len(samples)-shortestAudio]
	r.mu.Unlock()
	select {
	case <-time.After(s.takes):
		return asr.Reading{Text: s.text, LogProb: -0.1}, nil
	case <-ctx.Done():
		return asr.Reading{}, ctx.Err()
	}
}

func (r *scriptedRecogniser) Close() {}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

func oneOf[T any](random *rand.Rand, all ...T) T { return all[random.IntN(len(all))] }

func someCommand(random *rand.Rand) string {
	place := func() string {
		return oneOf(random, "北门", "北门", "西门", "西门", "水库", "水库", "医院", "医院", "变电站", "采石场")
	}
	height := func() string { return oneOf(random, "二十", "四十", "六十", "八十", "一百五十") }
	return vehicleNames[oneOf(random, vehicleIDs...)] + oneOf(random,
		"起飞", "去"+place(), "去"+place(), "去"+place()+"，高度"+height(), "去"+place()+"然后返航", "去"+place()+"然后去"+place()+"然后降落",
		"上升到"+height()+"米", "返航", "降落", "拍照", "继续")
}

// someUtterance is apt to confirm when there is something to confirm.
func someUtterance(random *rand.Rand, asked bool) utterance {
	named, luck := oneOf(random, vehicleIDs...), random.IntN(100)
	switch {
	case asked && random.IntN(10) < 6, luck < 8:
		return oneOf(random, utterance{text: "确认", purpose: toConfirm}, utterance{text: "确认执行", purpose: toConfirm},
			utterance{text: "确定", purpose: toConfirm}, utterance{text: vehicleNames[named] + "确认", purpose: toConfirm, names: named})
	case luck < 18:
		return oneOf(random, utterance{text: "停", purpose: toHold}, utterance{text: vehicleNames[named] + "悬停", purpose: toHold, names: named})
	case luck < 23:
		return utterance{text: oneOf(random, "取消", "不确认"), purpose: toCancel}
	case luck < 33:
		return utterance{text: oneOf(random, "收到", "好", "确认吗", "再说一遍", "一号机在哪", "打车三十五", "不要停", "雨停了", "你把绳子递给我")}
	case luck < 41:
		return utterance{text: oneOf(random, "不对，高度六十", "一号机不要起飞", "十七号机起飞", "二号机去化肥厂", "返航", "全体返航"), purpose: toCommand}
	case luck < 47:
		return utterance{text: someCommand(random) + "，" + someCommand(random), purpose: toCommand}
	}
	return utterance{text: someCommand(random), purpose: toCommand}
}

// lastReadBack is the latest on the console, which may have ended since. asked is set if it answered the last utterance.
func (w *world) lastReadBack() (last line, asked bool) {
	w.note(func(time.Duration) {
		for _, l := range w.printed {
			if l.proposal != "" {
				last = l
			}
		}
		asked = last.proposal != "" && last.at >= w.utterances[len(w.utterances)-1].from
	})
	return last, asked
}

// operate has one person say things through some channels.
func (w *world) operate(random *rand.Rand, count int, longestGap time.Duration, channels ...channel) {
	for range count {
		time.Sleep(between(random, 0, oneOf(random, 100*time.Millisecond, time.Second, longestGap, longestGap)))
		shown, asked := w.lastReadBack()
		if asked {
			time.Sleep(oneOf(random, 0, 3, 4, 5, 5, 6, 6, 8, 8, oneOf[time.Duration](random, 2, 33)) * time.Second)
		}
		u, b := someUtterance(random, asked), w.box.Load()
		switch u.by = oneOf(random, channels...); {
		case u.by == button && u.purpose == toConfirm:
			u.text, u.names, u.beside = "", "", shown.proposal
		case u.by == button && u.purpose == toHold:
			u.text, u.names = "", ""
		case u.by == button:
			u.by = typed
		}
		u.garbled = u.by == keyed && random.IntN(25) == 0
		w.note(func(now time.Duration) {
			u.period = period{now, now}
			w.utterances = append(w.utterances, &u)
		})
		switch {
		case u.by.spoken():
			w.speak(random, b.ear, &u)
		case u.by == typed:
			go func() { _, _ = b.dialog.Type(context.Background(), u.text) }()
		case u.purpose == toHold:
			b.dialog.HoldAll()
		default:
			go b.dialog.Decide(u.beside, true)
		}
	}
}

// speak goes through an utterance as the segmenter would. The operator may pause after a clause, and before letting the key go.
func (w *world) speak(random *rand.Rand, ear *dialog.Ear, u *utterance) {
	heard := listen.Utterance{Began: time.Now(), SpeechFrom: time.Now(), Keyed: u.by == keyed}
	reach := func(text string, takes time.Duration) {
		heard.Samples = w.recogniser.audioOf(text, between(random, time.Millisecond, takes))
	}
	ear.Begin(heard.Keyed)
	if clause, _, more := strings.Cut(u.text, "，"); more && random.IntN(2) == 0 {
		time.Sleep(between(random, 300*time.Millisecond, time.Second))
		reach(clause, holdRecognition)
		heard.SpeechTo = time.Now()
		ear.Paused(heard)
	}
	time.Sleep(between(random, 300*time.Millisecond, 1500*time.Millisecond))
	heard.SpeechTo = time.Now()
	w.note(func(now time.Duration) { u.to = now })
	if !heard.Keyed || random.IntN(2) == 0 {
		reach(u.text, holdRecognition)
		if ear.Paused(heard); random.IntN(3) > 0 {
			heard.QuietFrom = len(heard.Samples)
		}
		time.Sleep(between(random, 0, oneOf(random, 300*time.Millisecond, 3*time.Second)))
	}
	if reach(u.text, holdRecognition); u.purpose != toHold && random.IntN(8) == 0 {
		reach(u.text, 4*time.Second)
	}
	if u.garbled {
		heard.Fault = listen.Gap
	}
	ear.End(heard)
}

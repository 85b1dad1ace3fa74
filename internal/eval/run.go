package eval

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/intent"
	"voiced/internal/textfile"
	"voiced/internal/understand"
)

// noiseMargin is the noise heard before and after the speech, as it is while a talk key is down.
const noiseMargin = 300 * time.Millisecond

// Options say how recordings are to be heard. With no SNRs, they are heard once, as they are.
type Options struct {
	Noises [][]float32
	SNRsDB []float64
	Seed   uint64
}

// Result is the score under one condition: "text", "as recorded", or a ratio such as "12 dB".
type Result struct {
	Condition string          `json:"condition"`
	Total     int             `json:"total"`
	Counts    map[Verdict]int `json:"counts"`
	Misses    []Miss          `json:"misses"`
}

// Miss is a case that was not right.
type Miss struct {
	Verdict Verdict        `json:"verdict"`
	Case    Case           `json:"case"`
	Got     intent.Meaning `json:"got"`
}

// Run scores the cases that Load read from file.
func Run(ctx context.Context, u *understand.Understander, cases []Case, file string, options Options) (results []Result, err error) {
	add := func(condition string, c Case, got intent.Meaning) {
		i := slices.IndexFunc(results, func(r Result) bool { return r.Condition == condition })
		if i < 0 {
			i, results = len(results), append(results, Result{Condition: condition, Counts: map[Verdict]int{}, Misses: []Miss{}})
		}
		r, verdict := &results[i], judge(c.Want, got)
		if r.Total, r.Counts[verdict] = r.Total+1, r.Counts[verdict]+1; verdict != Right {
			r.Misses = append(r.Misses, Miss{verdict, c, got})
		}
	}
	for i, c := range cases {
		typed, err := u.Text(ctx, c.Text)
		switch {
		case err != nil || ctx.Err() != nil:
			return nil, fmt.Errorf("stopped at %s: %w", c.Text, cmp.Or(err, ctx.Err()))
		case len(c.Want) == 0 && c.WAV == "":
			return nil, fmt.Errorf("%s: %s has no want to score against", file, c.Text)
		case len(c.Want) == 0:
			c.Want = expectation(typed)
		case c.WAV == "":
			add("text", c, typed)
			continue
		}
		recording, err := audio.ReadWAVFile(textfile.Beside(file, c.WAV), asr.MaxAudio)
		if err != nil {
			return nil, err
		}
		for condition, samples := range options.conditions(recording, uint64(i)) {
			got, err := u.Recording(ctx, samples)
			if err != nil {
				return nil, err
			}
			add(condition, c, got)
		}
	}
	return results, nil
}

// conditions gives a case the same stretch of noise at every ratio.
func (o Options) conditions(recording []float32, index uint64) iter.Seq2[string, []float32] {
	return func(yield func(string, []float32) bool) {
		if len(o.SNRsDB) == 0 {
			yield("as recorded", recording)
			return
		}
		margin := make([]float32, min(audio.Samples(noiseMargin), (audio.Samples(asr.MaxAudio)-len(recording))/2))
		for _, snr := range o.SNRsDB {
			random := rand.New(rand.NewPCG(o.Seed, index))
			if !yield(fmt.Sprint(snr, " dB"), Mix(slices.Concat(margin, recording, margin), o.Noises[random.IntN(len(o.Noises))], snr, random)) {
				return
			}
		}
	}
}

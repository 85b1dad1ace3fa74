package router

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"voiced/internal/intent"
)

const (
	minExamples  = 8
	heldOutShare = 4 // one in this many
)

// Score counts how the router treats held-out sentences. A sentence labelled none is right when it is routed nowhere.
type Score struct {
	Right  int    `json:"right"`
	Unsure int    `json:"unsure"`
	Wrong  int    `json:"wrong"`
	Misses []Miss `json:"-"`
}

// Miss is a held-out sentence that was not right.
type Miss struct {
	Example
	Got Choice
}

// Fit calibrates the router with a team's examples. A quarter of them are first held out, to score the router
// before and after. The file that it returns has them all.
func Fit(ctx context.Context, embedder Embedder, settings Settings, own []Example) (file File, before, after Score, err error) {
	settings.File = ""
	builtIn, err := New(ctx, embedder, settings)
	if err != nil {
		return file, before, after, err
	}
	// A sentence given twice would otherwise be tested on itself.
	seen := map[string]bool{}
	for _, e := range builtIn.examples {
		seen[string(e.Label)+e.Text] = true
	}
	own = slices.DeleteFunc(slices.Clone(own), func(e Example) bool {
		defer func() { seen[string(e.Label)+e.Text] = true }()
		return seen[string(e.Label)+e.Text]
	})
	if len(own) < minExamples || len(own) > MaxExamples {
		return file, before, after, fmt.Errorf("there are %d new sentences, names and numbers aside; give from %d to %d", len(own), minExamples, MaxExamples)
	}
	all, err := embedAll(ctx, embedder, own)
	if err != nil {
		return file, before, after, err
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	heldOut, training := all[:len(all)/heldOutShare], slices.Concat(builtIn.examples, all[len(all)/heldOutShare:])
	trial := &Router{embedder, settings, calibrate(training), training}

	file = File{formatVersion, calibrate(slices.Concat(builtIn.examples, all)), map[Label][]string{}}
	for _, e := range own {
		file.Examples[e.Label] = append(file.Examples[e.Label], e.Text)
	}
	return file, builtIn.score(heldOut), trial.score(heldOut), nil
}

// calibrate finds the values under which each example's own route is likeliest, judged by the other examples.
func calibrate(examples []embedded) (best Calibration) {
	const maxJudged = 1000
	var (
		likenesses []likeness
		routes     []intent.Route
	)
	for i := 0; i < len(examples); i += 1 + len(examples)/maxJudged {
		likenesses = append(likenesses, likenessOf(examples[i].vector, slices.Concat(examples[:i], examples[i+1:])))
		routes = append(routes, examples[i].Label.route())
	}
	least := math.Inf(1)
	for thousandths := 10; thousandths <= 80; thousandths += 5 {
		for hundredths := 40; hundredths <= 70; hundredths += 5 {
			candidate, loss := Calibration{float64(thousandths) / 1000, float64(hundredths) / 100}, 0.0
			for i, l := range likenesses {
				_, confidences := candidate.weigh(l)
				loss -= math.Log(confidences[routes[i]] + 1e-6)
			}
			if loss < least {
				best, least = candidate, loss
			}
		}
	}
	return best
}

func (r *Router) score(examples []embedded) (s Score) {
	for _, e := range examples {
		got := r.choose(likenessOf(e.vector, r.examples))
		switch {
		case got.Route == e.Label.route() && got.Kind == e.Label.kind():
			s.Right++
			continue
		case got.Route == intent.RouteNone:
			s.Unsure++
		default:
			s.Wrong++
		}
		s.Misses = append(s.Misses, Miss{e.Example, got})
	}
	return s
}

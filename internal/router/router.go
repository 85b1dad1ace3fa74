// Package router decides which part of voiced a sentence belongs to, by its likeness to labelled examples.
// It cannot see negation or mood, so it never supplies a command.
package router

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"voiced/embed"
	"voiced/internal/intent"
)

// Embedder is the part of embed.Model that is used here. It is called concurrently.
type Embedder interface {
	Embed(ctx context.Context, text string) ([]float32, error)
}

// Settings are the configuration's.
type Settings struct {
	// File is one written by `voiced fit`, or empty.
	File string `yaml:"file"`
	// Thresholds give the confidence that each route needs.
	Thresholds map[intent.Route]float64 `yaml:"thresholds"`
	// Margin is the similarity by which the best route must lead the next.
	Margin float64 `yaml:"margin"`
}

// DefaultSettings ask most of the route where a mistake costs most.
func DefaultSettings() Settings {
	return Settings{Margin: 0.02, Thresholds: map[intent.Route]float64{
		intent.RouteCommand: 0.85, intent.RouteSpatial: 0.82, intent.RouteStatus: 0.80, intent.RouteHandbook: 0.80, intent.RouteChitchat: 0.75,
	}}
}

// Choice is where a sentence belongs. Kind is set for a question.
type Choice struct {
	Route      intent.Route
	Kind       intent.QueryKind
	Confidence float64
}

// Router may be used concurrently.
type Router struct {
	embedder    Embedder
	settings    Settings
	calibration Calibration
	examples    []embedded
}

// New embeds the built-in examples, and those of the settings' file.
func New(ctx context.Context, embedder Embedder, settings Settings) (*Router, error) {
	file, err := settings.load()
	if err != nil {
		return nil, err
	}
	examples, err := embedAll(ctx, embedder, file.list())
	if err != nil {
		return nil, err
	}
	return &Router{embedder, settings, file.Calibration, examples}, nil
}

// Route takes a sentence whose names and lengths are already placeholders.
// It chooses intent.RouteNone unless the best route reaches its threshold and the margin.
func (r *Router) Route(ctx context.Context, text string) (Choice, error) {
	vector, err := r.embedder.Embed(ctx, text)
	if err != nil {
		return Choice{Route: intent.RouteNone}, err
	}
	return r.choose(likenessOf(vector, r.examples)), nil
}

func (r *Router) choose(l likeness) Choice {
	scores, confidences := r.calibration.weigh(l)
	routes := slices.SortedFunc(slices.Values(slices.Sorted(maps.Keys(scores))), func(a, b intent.Route) int { return cmp.Compare(scores[b], scores[a]) })
	best := routes[0]
	if best == intent.RouteNone || confidences[best] < r.settings.Thresholds[best] || scores[best]-scores[routes[1]] < r.settings.Margin {
		return Choice{Route: intent.RouteNone}
	}
	return Choice{best, l[best].label.kind(), math.Round(confidences[best]*1000) / 1000}
}

// likeness gives, for each route, how near a sentence is to its examples.
type likeness map[intent.Route]neighbours

// neighbours are a route's two nearest examples, and the label of the nearest.
type neighbours struct {
	first, second float64
	label         Label
}

func likenessOf(vector []float32, examples []embedded) likeness {
	l := likeness{}
	for _, example := range examples {
		route := example.Label.route()
		n, similarity := l[route], embed.Similarity(vector, example.vector)
		if similarity > n.first {
			n = neighbours{similarity, n.first, example.Label}
		} else {
			n.second = max(n.second, similarity)
		}
		l[route] = n
	}
	return l
}

// Calibration turns similarities into confidences, which are as often right as they say.
type Calibration struct {
	// Temperature is the difference in similarity that makes one route e times as likely as another.
	Temperature float64 `yaml:"temperature"`
	// Background is the similarity that "none" is given at least, so that a sentence like nothing goes nowhere.
	Background float64 `yaml:"background"`
}

func (c Calibration) weigh(l likeness) (scores, confidences map[intent.Route]float64) {
	scores, confidences = map[intent.Route]float64{}, map[intent.Route]float64{}
	total := 0.0
	for route, n := range l {
		if scores[route] = (n.first + n.second) / 2; route == intent.RouteNone {
			scores[route] = max(scores[route], c.Background)
		}
		confidences[route] = math.Exp((scores[route] - 1) / c.Temperature)
		total += confidences[route]
	}
	for route := range confidences {
		confidences[route] /= total
	}
	return scores, confidences
}

// Package router decides which part of voiced a sentence belongs to, by its likeness to labelled examples.
// It cannot see negation or mood, so it never supplies a command.
package router

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"voiced/embed"
	"voiced/internal/intent"
	"voiced/internal/strictyaml"
)

const (
	// A route's score is the mean similarity of its nearest examples.
	neighbours = 2
	// temperature turns differences of score into confidence.
	temperature = 0.025
	// A sentence that is like nothing is routed nowhere, as if "none" had an example this near.
	backgroundScore = 0.55
)

// Embedder is the part of embed.Model that is used here.
type Embedder interface {
	Embed(ctx context.Context, text string) ([]float32, error)
}

// Thresholds give the confidence that each route needs.
type Thresholds map[intent.Route]float64

// DefaultThresholds ask most of the route where a mistake costs most.
func DefaultThresholds() Thresholds {
	return Thresholds{intent.RouteCommand: 0.85, intent.RouteSpatial: 0.82, intent.RouteStatus: 0.80, intent.RouteChitchat: 0.75}
}

// Router may be used concurrently.
type Router struct {
	embedder   Embedder
	thresholds Thresholds
	examples   map[intent.Route][][]float32
}

// New embeds the examples.
func New(ctx context.Context, embedder Embedder, thresholds Thresholds) (*Router, error) {
	var file struct {
		Version int                       `yaml:"version"`
		Routes  map[intent.Route][]string `yaml:"routes"`
	}
	doc, err := strictyaml.Decode("examples.yaml", examplesFile, &file)
	if err != nil {
		return nil, err
	}
	r := &Router{embedder, thresholds, map[intent.Route][][]float32{}}
	for route, sentences := range file.Routes {
		for _, sentence := range sentences {
			vector, err := embedder.Embed(ctx, sentence)
			if err != nil {
				return nil, fmt.Errorf("embed the router's examples: %w", err)
			}
			r.examples[route] = append(r.examples[route], vector)
		}
	}
	return r, doc.Err()
}

// Route takes a sentence whose names and lengths are already placeholders.
// It returns intent.RouteNone unless the best route reaches its threshold.
func (r *Router) Route(ctx context.Context, text string) (route intent.Route, confidence float64, err error) {
	vector, err := r.embedder.Embed(ctx, text)
	if err != nil {
		return intent.RouteNone, 0, err
	}
	weights, total := map[intent.Route]float64{}, 0.0
	for route, examples := range r.examples {
		score := nearest(vector, examples)
		if route == intent.RouteNone {
			score = max(score, backgroundScore)
		}
		weights[route] = math.Exp(score / temperature)
		total += weights[route]
	}
	route = slices.MaxFunc(slices.Sorted(maps.Keys(weights)), func(a, b intent.Route) int { return cmp.Compare(weights[a], weights[b]) })
	confidence = math.Round(weights[route]/total*1000) / 1000
	if route == intent.RouteNone || confidence < r.thresholds[route] {
		return intent.RouteNone, 0, nil
	}
	return route, confidence, nil
}

func nearest(vector []float32, examples [][]float32) (score float64) {
	similarities := make([]float64, len(examples))
	for i, example := range examples {
		similarities[i] = embed.Similarity(vector, example)
	}
	slices.Sort(similarities)
	for _, similarity := range similarities[len(similarities)-neighbours:] {
		score += similarity / neighbours
	}
	return score
}

package router

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"voiced/internal/intent"
	"voiced/internal/strictyaml"
)

const (
	formatVersion = 1
	// MaxExamples bounds a team's own, because each is embedded at every start.
	MaxExamples = 5000
)

// Label is a kind of question, or robot_command, chitchat or none.
type Label string

func (l Label) kind() intent.QueryKind {
	if kind := intent.QueryKind(l); kind.Route() != intent.RouteNone {
		return kind
	}
	return ""
}

func (l Label) route() intent.Route {
	if l.kind() != "" {
		return l.kind().Route()
	}
	return intent.Route(l)
}

// Check refuses what is not a label.
func (l Label) Check() error {
	if l.kind() == "" && !slices.Contains([]intent.Route{intent.RouteCommand, intent.RouteChitchat, intent.RouteNone}, intent.Route(l)) {
		return fmt.Errorf("%.40q is not robot_command, chitchat, none, or a kind of question such as battery", string(l))
	}
	return nil
}

// Example is a labelled sentence, with placeholders for its names and lengths.
type Example struct {
	Label Label
	Text  string
}

// File is the form of the built-in examples, and of what `voiced fit` writes.
type File struct {
	Version     int                `yaml:"version"`
	Calibration Calibration        `yaml:"calibration"`
	Examples    map[Label][]string `yaml:"examples"`
}

func (f File) list() (examples []Example) {
	for _, label := range slices.Sorted(maps.Keys(f.Examples)) {
		for _, text := range f.Examples[label] {
			examples = append(examples, Example{label, text})
		}
	}
	return examples
}

func (f File) check(doc *strictyaml.Document) error {
	strictyaml.Within(doc, "version", f.Version, formatVersion, formatVersion)
	strictyaml.Within(doc, "calibration.temperature", f.Calibration.Temperature, 0.005, 1)
	strictyaml.Within(doc, "calibration.background", f.Calibration.Background, 0, 1)
	strictyaml.Within(doc, "examples", len(f.list()), 0, MaxExamples)
	for _, label := range slices.Sorted(maps.Keys(f.Examples)) {
		if err := label.Check(); err != nil {
			doc.Problem("examples."+string(label), "%v", err)
		}
	}
	return doc.Err()
}

// CheckFile reports what is wrong with the settings' file, if there is one.
func (s Settings) CheckFile() error {
	_, err := s.load()
	return err
}

// load gives the built-in examples with the file's added, and the file's calibration.
func (s Settings) load() (all File, err error) {
	doc, err := strictyaml.Decode("examples.yaml", examplesFile, &all)
	if err == nil {
		err = all.check(doc)
	}
	if err != nil || s.File == "" {
		return all, err
	}
	var own File
	if doc, err = strictyaml.Load(s.File, &own); err != nil {
		return all, err
	}
	for label, texts := range own.Examples {
		all.Examples[label] = append(all.Examples[label], texts...)
	}
	all.Calibration = own.Calibration
	return all, own.check(doc)
}

type embedded struct {
	Example
	vector []float32
}

func embedAll(ctx context.Context, embedder Embedder, examples []Example) ([]embedded, error) {
	var (
		all      = make([]embedded, len(examples))
		problems = make([]error, runtime.NumCPU())
		workers  sync.WaitGroup
	)
	for worker := range problems {
		workers.Go(func() {
			for i := worker; i < len(all) && problems[worker] == nil; i += len(problems) {
				all[i].Example = examples[i]
				all[i].vector, problems[worker] = embedder.Embed(ctx, examples[i].Text)
			}
		})
	}
	workers.Wait()
	return all, errors.Join(problems...)
}

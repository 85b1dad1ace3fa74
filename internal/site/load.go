package site

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/strictyaml"
	"voiced/internal/textfile"
)

const (
	maxPhraseBytes = 64 << 10
	maxNameChars   = 32
)

type siteFile struct {
	Name     string    `yaml:"name"`
	Datum    string    `yaml:"datum"`
	Places   []source  `yaml:"places"`
	Zones    []source  `yaml:"zones"`
	Phrases  string    `yaml:"phrases"`
	Limits   Limits    `yaml:"limits"`
	Vehicles []Vehicle `yaml:"vehicles"`
}

// Load reads a site and the files that it names. The error lists every problem.
func Load(path string) (*Site, error) {
	file := siteFile{Limits: Limits{
		CeilingM: 120, FloorM: 2, DefaultHeightM: 30, RangeM: 5000, MaxSpeedMPS: 15,
		ReservePct: 20, SeparationM: 10, VerticalSeparationM: 10,
	}}
	doc, err := strictyaml.Load(path, &file)
	if err != nil {
		return nil, err
	}
	datum := checkDatum(doc, "datum", file.Datum)
	checkLimits(doc, file.Limits)
	checkVehicles(doc, path, datum, file.Vehicles)

	s := &Site{Name: file.Name, Limits: file.Limits, Vehicles: file.Vehicles}
	var problems []error
	im := newImporter(s, datum)
	for _, source := range listSources(doc, path, file) {
		problems = append(problems, im.read(source))
	}
	if s.Phrases.Path = textfile.Beside(path, file.Phrases); file.Phrases != "" {
		s.Phrases.Data, err = textfile.Read(s.Phrases.Path, maxPhraseBytes)
	}
	if err := errors.Join(doc.Err(), errors.Join(problems...), err); err != nil {
		return nil, err
	}
	s.indexPlaces()
	return s, nil
}

func checkLimits(doc *strictyaml.Document, l Limits) {
	strictyaml.Within(doc, "limits.ceiling_m", l.CeilingM, 1, 10_000)
	strictyaml.Within(doc, "limits.floor_m", l.FloorM, 0, max(l.CeilingM, 2))
	strictyaml.Within(doc, "limits.default_height_m", l.DefaultHeightM, 1, 10_000)
	strictyaml.Within(doc, "limits.range_m", l.RangeM, 1, 100_000)
	strictyaml.Within(doc, "limits.max_speed_mps", l.MaxSpeedMPS, 0.1, 100)
	strictyaml.Within(doc, "limits.battery_reserve_pct", l.ReservePct, 0, 90)
	strictyaml.Within(doc, "limits.separation_m", l.SeparationM, 1, 1000)
	strictyaml.Within(doc, "limits.vertical_separation_m", l.VerticalSeparationM, 1, 1000)
}

func checkName(name string) error {
	switch {
	case !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return fmt.Errorf("the name %q has nothing to say aloud", name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q holds a line break or control character", name)
	case utf8.RuneCountInString(name) > maxNameChars:
		return fmt.Errorf("a name is longer than %d characters", maxNameChars)
	}
	return nil
}

func foldName(name string) string { return strings.ToLower(norm.NFKC.String(name)) }

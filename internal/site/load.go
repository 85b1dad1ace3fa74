package site

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/strictyaml"
	"voiced/internal/textfile"
)

const (
	maxVehicles    = 1000
	maxDataBytes   = 16 << 20 // of a places or zones file
	maxPhraseBytes = 64 << 10
	maxNameChars   = 32
)

var vehicleID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

type siteFile struct {
	Name     string    `yaml:"name"`
	Datum    string    `yaml:"datum"`
	Places   string    `yaml:"places"`
	Zones    string    `yaml:"zones"`
	Phrases  string    `yaml:"phrases"`
	Limits   Limits    `yaml:"limits"`
	Vehicles []Vehicle `yaml:"vehicles"`
}

// Load reads a site and the files that it names. The error lists every problem.
func Load(path string) (*Site, error) {
	file := siteFile{Datum: "wgs84", Limits: Limits{
		CeilingM: 120, FloorM: 2, DefaultHeightM: 30, RangeM: 5000, MaxSpeedMPS: 15,
		ReservePct: 20, SeparationM: 10, VerticalSeparationM: 10,
	}}
	doc, err := strictyaml.Load(path, &file)
	if err != nil {
		return nil, err
	}
	if file.Datum != "wgs84" {
		doc.Problem("datum", "%q is not supported; give positions in wgs84", file.Datum)
	}
	checkLimits(doc, file.Limits)
	checkVehicles(doc, file.Vehicles)

	s := &Site{Name: file.Name, Limits: file.Limits, Vehicles: file.Vehicles}
	var placesErr, zonesErr, phrasesErr error
	if s.Phrases.Path = textfile.Beside(path, file.Phrases); file.Phrases != "" {
		s.Phrases.Data, phrasesErr = textfile.Read(s.Phrases.Path, maxPhraseBytes)
	}
	if file.Places != "" {
		s.Places, placesErr = loadPlaces(textfile.Beside(path, file.Places))
	}
	if file.Zones != "" {
		s.Zones, zonesErr = loadZones(textfile.Beside(path, file.Zones))
	}
	if err := errors.Join(doc.Err(), placesErr, zonesErr, phrasesErr); err != nil {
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

// checkVehicles also fills in each vehicle's defaults.
func checkVehicles(doc *strictyaml.Document, vehicles []Vehicle) {
	if len(vehicles) == 0 || len(vehicles) > maxVehicles {
		doc.Problem("vehicles", "list from 1 to %d vehicles", maxVehicles)
		return
	}
	taken := map[string]string{}
	claim := func(key, what, name, id string) {
		if other, ok := taken[what+name]; ok {
			doc.Problem(key, "%s %s is already that of %s", what, name, other)
		}
		taken[what+name] = id
	}
	for i := range vehicles {
		v, key := &vehicles[i], fmt.Sprintf("vehicles[%d].", i)
		v.Kind, v.Protocol = cmp.Or(v.Kind, Drone), cmp.Or(v.Protocol, "json")
		if v.Flies() {
			v.SpeedMPS, v.EnduranceMin = cmp.Or(v.SpeedMPS, 10), cmp.Or(v.EnduranceMin, 30)
		} else {
			v.SpeedMPS, v.EnduranceMin = cmp.Or(v.SpeedMPS, 1.5), cmp.Or(v.EnduranceMin, 120)
		}
		if !vehicleID.MatchString(v.ID) {
			doc.Problem(key+"id", "%q must be 1 to 64 letters, digits, dots, dashes or underscores", v.ID)
		}
		strictyaml.OneOf(doc, key+"kind", v.Kind, Drone, Dog)
		strictyaml.OneOf(doc, key+"protocol", v.Protocol, "json")
		strictyaml.Within(doc, key+"number", v.Number, 1, 9999)
		strictyaml.Within(doc, key+"speed_mps", v.SpeedMPS, 0.1, 100)
		strictyaml.Within(doc, key+"endurance_min", v.EnduranceMin, 1, 10_000)
		if v.LaneSpacingM != 0 {
			strictyaml.Within(doc, key+"lane_spacing_m", v.LaneSpacingM, 5, 1000)
		}
		claim(key+"id", "id", v.ID, "another vehicle")
		claim(key+"number", string(v.Kind)+" number", fmt.Sprint(v.Number), v.ID)
		for _, alias := range v.Aliases {
			if err := checkName(alias); err != nil {
				doc.Problem(key+"aliases", "%v", err)
			}
			claim(key+"aliases", "alias", foldName(alias), v.ID)
		}
	}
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

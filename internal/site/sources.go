package site

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"voiced/internal/geo"
	"voiced/internal/geofile"
	"voiced/internal/strictyaml"
	"voiced/internal/textfile"
)

const (
	maxSources        = 100
	maxProblemsInFile = 50
	datumNeeded       = "say which datum the positions are in, for the site or for each file: wgs84 (GPS, Google Earth), gcj02 (Amap, Tencent) or bd09 (Baidu)"
)

// source is a file of places or zones. Whichever key lists it, all that it holds is loaded.
type source struct {
	File      string   `yaml:"file"`
	Datum     string   `yaml:"datum"`
	Kind      ZoneKind `yaml:"kind"`
	NameField string   `yaml:"name_field"`
	Sheet     string   `yaml:"sheet"`

	ofPlaces, ofZones bool
	datum             geo.Datum
}

// Expand implements strictyaml.Abbreviated.
func (s *source) Expand(file string) { s.File = file }

func checkDatum(doc *strictyaml.Document, key, text string) geo.Datum {
	datum := geofile.ParseDatum(text)
	if text != "" && datum == "" {
		doc.Problem(key, "%q is not one of wgs84, gcj02 and bd09", text)
		return geo.WGS84 // so that the files' own problems are still listed
	}
	return datum
}

// listSources gives each file once, even if both keys name it.
func listSources(doc *strictyaml.Document, path string, file siteFile) (sources []source) {
	if len(file.Places)+len(file.Zones) > maxSources {
		doc.Problem("places", "list at most %d files, with those of zones", maxSources)
		return nil
	}
	for i, s := range slices.Concat(file.Places, file.Zones) {
		key := fmt.Sprintf("places[%d].", i)
		if s.ofPlaces, s.ofZones = i < len(file.Places), i >= len(file.Places); s.ofZones {
			key = fmt.Sprintf("zones[%d].", i-len(file.Places))
		}
		if s.File == "" {
			if s.Datum+string(s.Kind)+s.NameField+s.Sheet != "" {
				doc.Problem(key+"file", "is missing")
			}
			continue
		}
		if s.File, s.datum = textfile.Beside(path, s.File), checkDatum(doc, key+"datum", s.Datum); s.Kind != "" {
			strictyaml.OneOf(doc, key+"kind", s.Kind, NoFly, KeepIn, NamedArea)
		}
		j := slices.IndexFunc(sources, func(other source) bool { return other.File == s.File && other.Sheet == s.Sheet })
		if j < 0 {
			sources = append(sources, s)
			continue
		}
		first := &sources[j]
		first.ofZones = first.ofZones || s.ofZones
		if !agree(&first.datum, s.datum) || !agree(&first.Kind, s.Kind) || !agree(&first.NameField, s.NameField) {
			doc.Problem(key+"file", "is listed twice, with different settings")
		}
	}
	return sources
}

// agree fills in a setting, and reports whether it then has the other's value.
func agree[T ~string](setting *T, other T) bool {
	*setting = cmp.Or(*setting, other)
	return other == "" || *setting == other
}

// read adds a file's places and zones to the site.
func (im *importer) read(s source) error {
	file, err := geofile.Read(s.File, geofile.Options{NameField: s.NameField, Sheet: s.Sheet})
	if err != nil {
		return err
	}
	var problems []error
	warnings, zones := file.Skipped, len(im.Zones)
	for _, f := range file.Features {
		warning, err := im.take(s, f)
		label := f.Where
		if f.Name != "" && (err == nil || f.Polygons != nil || f.Lines != nil || f.Points == nil) {
			label += fmt.Sprintf(" %.40q", f.Name)
		}
		if warning != "" {
			warnings = append(warnings, label+": "+warning)
		}
		if errors.Is(err, errNoDatum) {
			return fmt.Errorf("%s: %w", s.File, err)
		} else if err != nil {
			problems = append(problems, fmt.Errorf("%s%s: %w", s.File, label, err))
		}
		if len(problems) == maxProblemsInFile {
			return errors.Join(append(problems, fmt.Errorf("%s: the rest was not read", s.File))...)
		}
	}
	if s.ofZones && len(problems) == 0 && len(im.Zones) == zones {
		warnings = append(warnings, ": it is listed under zones, and holds none")
	}
	for _, warning := range warnings[:min(len(warnings), maxProblemsInFile)] {
		im.Warnings = append(im.Warnings, s.File+warning)
	}
	if more := len(warnings) - maxProblemsInFile; more > 0 {
		im.Warnings = append(im.Warnings, fmt.Sprintf("%s: and %d more warnings", s.File, more))
	}
	return errors.Join(problems...)
}

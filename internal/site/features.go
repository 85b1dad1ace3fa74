package site

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"voiced/internal/geo"
	"voiced/internal/geofile"
	"voiced/internal/numeral"
)

var (
	errNoDatum = errors.New(datumNeeded)

	kindWords = map[ZoneKind][]string{
		NoFly:     {"nofly", "noflyzone", "nfz", "keepout", "exclusion", "禁飞", "禁飞区", "禁飛區"},
		KeepIn:    {"keepin", "dfence", "inclusion", "作业区", "作业范围", "作業區"},
		NamedArea: {"area", "区域", "區域", "搜索区", "搜救区"},
	}
	// A name can make a zone no-fly, and nothing else: to be wrong in that way only refuses a command.
	saysNoFly = regexp.MustCompile(`(^|[^非])(禁飞|禁飛|禁止飞行|nofly|nfz)`)
)

// importer turns what files hold into a site's places and zones.
type importer struct {
	*Site
	datum geo.Datum
	// placesAt and zonesAt say where each name was first used.
	placesAt, zonesAt map[string]string
	kinds             map[string]ZoneKind
	unnamed           map[ZoneKind]int
}

func newImporter(s *Site, datum geo.Datum) *importer {
	return &importer{s, datum, map[string]string{}, map[string]string{}, map[string]ZoneKind{}, map[ZoneKind]int{}}
}

func statedKind(f geofile.Feature) ZoneKind {
	for kind, words := range kindWords {
		if slices.Contains(words, geofile.Bare(f.Kind)) {
			return kind
		}
	}
	return ""
}

func impliesNoFly(f geofile.Feature) bool {
	return slices.ContainsFunc([]string{f.Name, f.Folder, f.Kind}, func(text string) bool { return saysNoFly.MatchString(geofile.Bare(text)) })
}

// take returns a warning for whatever it leaves out. What may be a zone is never left out unless the file turns it off.
func (im *importer) take(s source, f geofile.Feature) (warning string, err error) {
	if f.Err != nil {
		return "", f.Err
	}
	if f.Disabled {
		return "it is turned off in the file, and is not enforced", nil
	}
	if err := im.toWGS84(s, &f); err != nil {
		return "", err
	}
	kind, onlyZones := statedKind(f), s.ofZones && !s.ofPlaces
	restricts := kind == NoFly || kind == KeepIn || saysNoFly.MatchString(geofile.Bare(f.Kind))
	mayBeZone := restricts || kind != "" || onlyZones || s.Kind != "" || impliesNoFly(f)
	for _, line := range f.Lines {
		if closed := len(line) > 3 && line[0] == line[len(line)-1]; closed && (mayBeZone || s.ofZones) {
			f.Polygons = append(f.Polygons, [][]geo.Point{line})
		} else if mayBeZone {
			return "", errors.New("it is an open line, which cannot be a zone; draw it as a polygon, or remove it")
		}
	}
	switch {
	case len(f.Polygons) > 0, f.RadiusM > 0 && len(f.Points) > 0 && (mayBeZone || s.ofZones):
		return im.takeZone(s, f)
	case len(f.Lines) > 0:
		return "a line is neither a place nor a zone, and is left out", nil
	case len(f.Points) != 1:
		return "", fmt.Errorf("it has %d points and no polygon", len(f.Points))
	case restricts, onlyZones && (s.Kind != "" || impliesNoFly(f)):
		return "", errors.New("a zone needs a polygon, or a radius_m round its point; if this is a place, give it no kind and list the file under places")
	case impliesNoFly(f):
		warning = "it has no polygon or radius, so it is a place and NOT a no-fly zone"
	case f.RadiusM > 0:
		warning = "it has a radius but no kind, so it is a place and not a zone"
	}
	return warning, im.takePlace(s, f)
}

func (im *importer) toWGS84(s source, f *geofile.Feature) error {
	if f.Datum != "" && s.datum != "" && f.Datum != s.datum {
		return fmt.Errorf("the file says %s, and the site lists it as %s", f.Datum, s.datum)
	}
	datum := cmp.Or(f.Datum, s.datum, f.UsualDatum, im.datum)
	if datum == "" {
		return errNoDatum
	}
	for _, points := range slices.Concat(append(slices.Concat(f.Polygons...), f.Points), f.Lines) {
		for i, p := range points {
			if err := p.Plausible(); err != nil && len(points) > 1 {
				return fmt.Errorf("corner %d: %w", i+1, err)
			} else if err != nil {
				return err
			}
			points[i] = datum.ToWGS84(p)
		}
	}
	return nil
}

func (im *importer) takePlace(s source, f geofile.Feature) error {
	if f.Name == "" {
		return errors.New("a place has no name; name_field says which column or property holds it")
	}
	here := s.File + f.Where
	for i, name := range append([]string{f.Name}, f.Aliases...) {
		if err := checkName(name); err != nil {
			return err
		}
		if other, taken := im.placesAt[foldName(name)]; taken && (other != here || i == 0) {
			return fmt.Errorf("the name %s is already used at %s", name, other)
		}
		im.placesAt[foldName(name)] = here
	}
	im.Places = append(im.Places, Place{f.Name, f.Aliases, f.Points[0], f.MinHeightM})
	return nil
}

func (im *importer) takeZone(s source, f geofile.Feature) (warning string, err error) {
	zone := Zone{Name: f.Name, Kind: statedKind(f)}
	if zone.Kind == "" && impliesNoFly(f) {
		zone.Kind = NoFly
	}
	if zone.Kind = cmp.Or(zone.Kind, s.Kind); zone.Kind == "" {
		return "", fmt.Errorf("its kind, %.40q, is not no_fly, keep_in or area; give it a kind property, or list the file as {file: …, kind: no_fly}", f.Kind)
	}
	for _, centre := range f.Points {
		if radius := f.RadiusM; radius > 0 {
			if zone.Kind == KeepIn { // the polygon must lie inside the circle
				radius *= math.Cos(math.Pi / geo.CircleCorners)
			}
			f.Polygons = append(f.Polygons, geo.Circle(centre, radius).Outlines()...)
		}
	}
	if zone.Area, err = geo.CheckedArea(f.Polygons); err != nil {
		return "", err
	}
	if word := map[ZoneKind]string{NoFly: "禁飞区", KeepIn: "作业区"}[zone.Kind]; zone.Name == "" && word != "" {
		im.unnamed[zone.Kind]++
		zone.Name = "第" + numeral.Spell(float64(im.unnamed[zone.Kind])) + word
	}
	if err := checkName(zone.Name); err != nil {
		return "", err
	}
	key := foldName(zone.Name)
	if other, taken := im.zonesAt[key]; taken && (zone.Kind == NamedArea || zone.Kind != im.kinds[key]) {
		return "", fmt.Errorf("the name %s is already used at %s", zone.Name, other)
	} else if taken {
		warning = "it shares its name with the zone at " + other + "; both are enforced"
	}
	im.zonesAt[key], im.kinds[key], im.Zones = s.File+f.Where, zone.Kind, append(im.Zones, zone)
	return warning, nil
}

package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"voiced/internal/geo"
	"voiced/internal/site"
)

type kmlDocument struct {
	XMLName xml.Name    `xml:"http://www.opengis.net/kml/2.2 kml"`
	Name    string      `xml:"Document>name"`
	Folders []kmlFolder `xml:"Document>Folder"`
}

type kmlFolder struct {
	Name       string         `xml:"name"`
	Placemarks []kmlPlacemark `xml:"Placemark"`
}

type kmlPlacemark struct {
	Name        string       `xml:"name"`
	Description string       `xml:"description,omitempty"`
	Span        *kmlSpan     `xml:"TimeSpan"`
	Line        *kmlGeometry `xml:"LineString"`
	Point       *kmlGeometry `xml:"Point"`
}

type kmlSpan struct {
	Begin string `xml:"begin"`
	End   string `xml:"end"`
}

type kmlGeometry struct {
	AltitudeMode string `xml:"altitudeMode,omitempty"`
	Coordinates  string `xml:"coordinates"`
}

// inert keeps text from being markup. Escaping is not enough, because viewers show KML's text as HTML, and expand $[…].
func inert(text string) string {
	return strings.NewReplacer("<", "＜", ">", "＞", "&", "＆", "$[", "＄[").Replace(oneLine(text))
}

func position(p geo.Point, heightM float64) string {
	return fmt.Sprintf("%.7f,%.7f,%.1f", p.Lon, p.Lat, heightM)
}

// KML writes the tracks, the records that have a position, and the no-fly zones' outlines.
// Heights are above the take-off point, and are drawn as if above the ground.
func (r *Report) KML(w io.Writer) error {
	const stamp = "2006-01-02T15:04:05Z07:00"
	tracks, marks, zones := kmlFolder{Name: "航迹"}, kmlFolder{Name: "发现和记录"}, kmlFolder{Name: "禁飞区"}
	for _, flight := range r.sorties {
		points := []string{position(flight[0].Pose().Point, flight[0].HeightM)}
		for _, fix := range flight[min(1, len(flight)-1):] { // a line needs two
			points = append(points, position(fix.Pose().Point, fix.HeightM))
		}
		tracks.Placemarks = append(tracks.Placemarks, kmlPlacemark{
			Name: inert(r.vehicle(flight[0].Vehicle) + " " + r.local(flight[0].Time)),
			Span: &kmlSpan{flight[0].Time.In(r.made.Location()).Format(stamp), flight.End().Time.In(r.made.Location()).Format(stamp)},
			Line: &kmlGeometry{"relativeToGround", strings.Join(points, " ")},
		})
	}
	for _, each := range r.only(find, note) {
		if each.Position.Valid() && !each.Struck {
			marks.Placemarks = append(marks.Placemarks, kmlPlacemark{
				Name: inert(each.What), Description: inert(r.local(each.Time) + " " + each.Where), Point: &kmlGeometry{Coordinates: position(each.Position, 0)},
			})
		}
	}
	for _, zone := range r.site.Zones {
		for _, ring := range rings(zone) {
			var points []string
			for _, corner := range ring {
				points = append(points, position(corner, 0))
			}
			if zone.Kind == site.NoFly {
				zones.Placemarks = append(zones.Placemarks, kmlPlacemark{Name: inert(zone.Name), Line: &kmlGeometry{Coordinates: strings.Join(points, " ")}})
			}
		}
	}
	if _, err := io.WriteString(w, xml.Header+"<!-- voiced report -->\n"); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", " ")
	return encoder.Encode(kmlDocument{Name: inert(r.title()), Folders: []kmlFolder{tracks, marks, zones}})
}

func rings(zone site.Zone) (all [][]geo.Point) {
	for _, polygon := range zone.Outlines() {
		all = append(all, polygon...)
	}
	return all
}

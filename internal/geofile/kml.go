package geofile

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/geo"
)

const maxElements = 2_000_000

var spacedComma = regexp.MustCompile(`\s*,\s*`)

// element is a piece of XML, without its namespace.
type element struct {
	tag, key string
	line     int
	text     []byte
	children []*element
}

func (e *element) child(tag string) *element {
	if i := slices.IndexFunc(e.children, func(c *element) bool { return c.tag == tag }); i >= 0 {
		return e.children[i]
	}
	return &element{}
}

func (e *element) String() string { return tidy(string(e.text)) }

// all lists the outermost descendants with any of the tags.
func (e *element) all(tags ...string) (found []*element) {
	for _, c := range e.children {
		if slices.Contains(tags, c.tag) {
			found = append(found, c)
		} else {
			found = append(found, c.all(tags...)...)
		}
	}
	return found
}

func parseXML(text []byte) (*element, error) {
	decoder, open := xml.NewDecoder(bytes.NewReader(text)), []*element{{}}
	// The text is UTF-8 by now, whatever it declares.
	decoder.CharsetReader, decoder.Entity = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }, xml.HTMLEntity
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[0], nil
		} else if err != nil {
			return nil, fmt.Errorf("not valid KML: %w", err)
		}
		switch parent := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			if count++; len(open) > maxNesting || count > maxElements {
				return nil, fmt.Errorf("it is nested more than %d deep, or has more than %d elements", maxNesting, maxElements)
			}
			if strings.Contains(token.Name.Space, "dji.com/wpmz") {
				return nil, errWayline
			}
			e := &element{tag: strings.ToLower(token.Name.Local)}
			e.line, _ = decoder.InputPos()
			if i := slices.IndexFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" }); i >= 0 {
				e.key = token.Attr[i].Value
			}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}

type kmlReader struct {
	*File
	options Options
	// prefix names the document within an archive, and packed all that the archive holds.
	prefix string
	packed []string
}

func parseKML(text []byte, options Options) (file File, err error) {
	err = (&kmlReader{File: &file, options: options}).read(text)
	return file, err
}

func (r *kmlReader) read(text []byte) error {
	root, err := parseXML(text)
	if err != nil {
		return err
	}
	if len(root.children) == 0 || !slices.Contains([]string{"kml", "document", "folder", "placemark"}, root.children[0].tag) {
		return errors.New("it is XML, but not KML")
	}
	return r.walk(root, "", "")
}

func (r *kmlReader) walk(container *element, folder, datum string) error {
	datum = cmp.Or(container.child("ovcoordtype").String(), datum)
	for _, e := range container.children {
		var err error
		switch where := fmt.Sprintf("%s:%d", r.prefix, e.line); e.tag {
		case "placemark":
			err = r.add(r.placemark(e, Feature{Where: where, Folder: folder}, datum))
		case "networklink":
			target := cmp.Or(e.child("link").child("href").String(), e.child("url").child("href").String())
			if strings.Contains(target, "://") || !slices.Contains(r.packed, path.Base(target)) {
				err = r.add(Feature{Where: where, Name: e.child("name").String(), Err: errors.New("a NetworkLink is not followed, and may hold zones; save what it links to as a file")})
			}
		case "groundoverlay":
			r.Skipped = append(r.Skipped, fmt.Sprintf("%s: the picture %.40q is left out, with anything that is drawn on it", where, e.child("name")))
		case "folder":
			err = r.walk(e, strings.TrimPrefix(folder+"/"+e.child("name").String(), "/"), datum)
		default:
			err = r.walk(e, folder, datum)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *kmlReader) placemark(e *element, f Feature, datum string) Feature {
	keys, values := []string{"name"}, []string{e.child("name").String()}
	if values[0] == "" {
		keys, values = nil, nil
	}
	for _, data := range e.all("data", "simpledata", "ovcoordtype") {
		keys, values = append(keys, cmp.Or(data.key, data.tag)), append(values, cmp.Or(data.child("value").String(), data.String()))
	}
	columnsOf(append(keys, "crs"), r.options).describe(&f, append(values, datum))
	for _, shape := range e.all("point", "linestring", "linearring", "polygon", "track", "model") {
		switch shape.tag {
		case "point":
			f.Points = append(f.Points, coordinates(&f, shape)...)
		case "polygon":
			var rings [][]geo.Point
			for _, boundary := range slices.Concat(shape.all("outerboundaryis"), shape.all("innerboundaryis")) {
				for _, ring := range boundary.all("linearring") {
					rings = append(rings, coordinates(&f, ring))
				}
			}
			if len(shape.child("outerboundaryis").all("linearring")) != 1 || len(shape.all("outerboundaryis")) != 1 {
				f.fail(errors.New("a polygon must have one outer boundary"))
			}
			f.Polygons = append(f.Polygons, rings)
		case "linearring":
			f.Polygons = append(f.Polygons, [][]geo.Point{coordinates(&f, shape)})
		default:
			f.Lines = append(f.Lines, coordinates(&f, shape))
		}
	}
	return f
}

func coordinates(f *Feature, shape *element) (points []geo.Point) {
	for i, tuple := range strings.Fields(spacedComma.ReplaceAllString(shape.child("coordinates").String(), ",")) {
		parts := append(strings.Split(strings.TrimSuffix(tuple, ","), ","), "")
		lon, lonOK := decimal(parts[0])
		lat, latOK := decimal(parts[1])
		if !lonOK || !latOK || len(parts) > 4 {
			f.fail(fmt.Errorf("corner %d, %.40q, is not longitude,latitude", i+1, tuple))
		}
		points = append(points, geo.Point{Lat: lat, Lon: lon})
	}
	return points
}

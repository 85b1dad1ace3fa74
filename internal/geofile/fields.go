package geofile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/geo"
)

// field is what a column or property holds.
type field string

const (
	nameField      field = "name"
	aliasesField   field = "aliases"
	latField       field = "lat"
	lonField       field = "lon"
	positionField  field = "position"
	kindField      field = "kind"
	radiusField    field = "radius_m"
	minHeightField field = "min_height_m"
	datumField     field = "datum"
)

// headings lists each field's titles, the plainest first. Where a table has several, the plainest is used.
var headings = map[field][]string{
	nameField: {
		"name", "名称", "地名", "地点名称", "点位名称", "地点名", "点名", "点名称", "名字", "区域名称", "目标名称", "位置名称", "名稱",
		"placename", "地点", "点位", "地點", "place", "title", "标题", "label", "site",
	},
	aliasesField:   {"aliases", "alias", "别名", "别称", "简称", "俗称", "別名"},
	latField:       {"lat", "latitude", "纬度", "緯度", "北纬", "纬度坐标"},
	lonField:       {"lon", "longitude", "lng", "long", "经度", "經度", "东经", "经度坐标"},
	positionField:  {"经纬度", "纬经度", "經緯度", "经纬度坐标", "经度纬度", "纬度经度", "坐标", "座標", "坐標", "coordinates", "coordinate", "coords", "latlon", "latlng", "latlong", "lonlat", "lnglat", "位置", "position", "location", "gps"},
	kindField:      {"kind", "geofencetype", "区域类型", "类型", "类别", "種類", "類型", "type"},
	radiusField:    {"radiusm", "radius", "半径", "半徑"},
	minHeightField: {"minheightm", "minheight", "最低高度", "最小高度", "最低飞行高度"},
	datumField:     {"datum", "ovcoordtype", "坐标系", "坐标系统", "坐标类型", "crs"},
}

var (
	bracketed  = regexp.MustCompile(`[(\[【][^)\]】]*[)\]】]`)
	datumWords = regexp.MustCompile(`wgs(19)?84|cgcs2000|gcj0?2|bd0?9(ll)?|高德|腾讯|火星|百度`)
	// otherUnits would be misread as metres.
	otherUnits = regexp.MustCompile(`km|公里|千米|ft|feet|英尺|海里`)
)

// tidy drops the spaces and invisible characters that pasting leaves in text.
func tidy(text string) string {
	const emojiJoiner = '\u200d'
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && r != emojiJoiner {
			return -1
		}
		return r
	}, text))
}

// Bare keeps only letters and digits, in lower case, for comparing words however they were typed.
func Bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// ParseDatum returns nothing for a name that it does not know. CGCS2000 is within centimetres of WGS-84.
func ParseDatum(text string) geo.Datum {
	switch word := Bare(text); {
	case word == "" || datumWords.FindString(word) != strings.TrimSuffix(strings.TrimSuffix(word, "系"), "坐标"):
		return ""
	case strings.HasPrefix(word, "wgs"), strings.HasPrefix(word, "cgcs"):
		return geo.WGS84
	case strings.HasPrefix(word, "bd"), strings.HasPrefix(word, "百度"):
		return geo.BD09
	}
	return geo.GCJ02
}

// column is where a field is, and what its title says of it.
type column struct {
	at    int
	title string
	rank  int
	datum geo.Datum
	// twin is another column with as good a claim.
	twin string
}

type columns map[field]column

// columnsOf reads titles such as 经度(GCJ-02), " Lat " or min_height_m.
func columnsOf(titles []string, options Options) columns {
	const longestTitle = 200
	found := columns{}
	for at, title := range titles {
		if title == "" || len(title) > longestTitle {
			continue
		}
		word := datumWords.ReplaceAllString(Bare(bracketed.ReplaceAllString(norm.NFKC.String(title), "")), "")
		word = strings.TrimSuffix(strings.TrimSuffix(word, "deg"), "米")
		for f, known := range headings {
			c := column{at: at, title: tidy(title), rank: slices.Index(known, word), datum: ParseDatum(datumWords.FindString(Bare(title)))}
			if f == nameField && options.NameField != "" {
				c.rank = slices.Index([]string{Bare(options.NameField)}, Bare(title))
			}
			if f == latField || f == lonField { // two columns of latitudes differ in datum or in meaning
				c.rank = min(c.rank, 0)
			}
			switch earlier, taken := found[f]; {
			case c.rank < 0, taken && earlier.rank < c.rank:
			case taken && earlier.rank == c.rank:
				earlier.twin = c.title
				found[f] = earlier
			default:
				found[f] = c
			}
		}
	}
	return found
}

func (cs columns) cell(f field, cells []string) string {
	if c, ok := cs[f]; ok && c.at < len(cells) {
		return tidy(cells[c.at])
	}
	return ""
}

// describe fills in all of a feature but its shape.
func (cs columns) describe(f *Feature, cells []string) {
	f.Name, f.Kind = cmp.Or(f.Name, cs.cell(nameField, cells)), cmp.Or(f.Kind, cs.cell(kindField, cells))
	f.Name = strings.Join(strings.Fields(f.Name), " ") // a long one is often wrapped in its cell
	for alias := range strings.FieldsFuncSeq(cs.cell(aliasesField, cells), func(r rune) bool { return strings.ContainsRune("|｜、,，;；/\n", r) }) {
		if alias = tidy(alias); Bare(alias) != "" && alias != "无" {
			f.Aliases = append(f.Aliases, alias)
		}
	}
	f.RadiusM, f.MinHeightM = cs.metres(f, radiusField, cells, 100_000), cs.metres(f, minHeightField, cells, 10_000)
	if text := cs.cell(datumField, cells); text != "" {
		if f.Datum = ParseDatum(text); f.Datum == "" {
			f.fail(fmt.Errorf("%s: %.40q is not WGS-84, CGCS2000, GCJ-02 or BD-09", cs[datumField].title, text))
		}
	}
}

// thousands may be a decimal comma too.
var thousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

func (cs columns) metres(f *Feature, which field, cells []string, most float64) float64 {
	text := strings.ToLower(norm.NFKC.String(cs.cell(which, cells)))
	if text == "" || text == "-" || text == "无" {
		return 0
	}
	number := strings.TrimSpace(strings.TrimRight(text, "m米"))
	value, ok := decimal(number)
	if !ok || value < 0 || value > most || thousands.MatchString(number) || otherUnits.MatchString(Bare(cs[which].title)) {
		f.fail(fmt.Errorf("%s: %.40q is not plainly a number of metres from 0 to %.0f", cs[which].title, text, most))
	}
	return value
}

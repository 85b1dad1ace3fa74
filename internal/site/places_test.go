package site_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"voiced/internal/geo"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

// gate is 30°54′19.5″N 103°42′18.9″E.
var gate = geo.Point{Lat: 30.9054167, Lon: 103.70525}

const cleanCSV = "name,aliases,lat,lon\n东门,大门|正门,30.9054167,103.70525\n"

func workbook(t testing.TB, rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		testenv.Check(t, book.SetSheetRow("Sheet1", fmt.Sprint("B", 2*i+1), &row))
	}
	testenv.Check(t, book.SetColStyle("Sheet1", "A:F", testenv.Must(book.NewStyle(&excelize.Style{NumFmt: 2}))(t))) // shows two decimals
	testenv.Must(book.NewSheet("空白"))(t)
	return testenv.Must(book.WriteToBuffer())(t).String()
}

func zipped(t testing.TB, namesAndContents ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		testenv.Must(testenv.Must(archive.Create(pair[0]))(t).Write([]byte(pair[1])))(t)
	}
	testenv.Check(t, archive.Close())
	return out.String()
}

func gbk(t testing.TB, text string) string {
	return testenv.Must(simplifiedchinese.GBK.NewEncoder().String(text))(t)
}

func placeFiles(t testing.TB) map[string]string {
	const pin = `<Placemark><name> 东门 </name><ExtendedData><Data name="别名"><value>大门、正门</value></Data></ExtendedData>%s<Point><coordinates>%s</coordinates></Point></Placemark>`
	kml := `<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>` + fmt.Sprintf(pin, "", "\n 103.70525, 30.9054167,0 ") + `</Folder></Document></kml>`
	row := func(header, position string) string {
		return "名称,别名," + header + "\n东门,大门|正门," + position + "\n"
	}
	return map[string]string{
		"clean":            cleanCSV,
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
		"tabs in UTF-16":   testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanCSV, ",", "\t")))(t),
		"GBK with a title": gbk(t, "演练场点位表, 第\"二\"版,,\n制表：值班室\n\n序号,经度（度）,纬度（度）,地点名称,别名\n1,103.70525,30.9054167,东门,大门、正门\n,,,,\n合计,,,1处,\n"),
		"decimal commas":   "sep=;\nName;Aliases;Latitude;LNG\n东门;大门|正门;30,9054167;103,70525\n",
		"untidy":           "\n Lon ,NAME,note,Lat,aliases\n,,,,\n１０３．７０５２５,\u3000东门\u200b,\"a,\nb\",'30.9054167,大门 ｜ 正门,\n\n",
		"units and sums":   "名称,别名,纬度,经度\nname,,(deg),(deg)\n\"东门\n\",大门|正门,30.9054167,103.70525\nTotal,,30.9054167,103.70525\n",
		"Chinese commas":   strings.ReplaceAll(cleanCSV, ",", "，"),
		"bare seconds":     row("纬度,经度", `30°54'19.5"N,103°42'18.9"E`),
		"words":            row("纬度,经度", "北纬30度54分19.5秒,东经103度42分18.9秒"),
		"primes, minutes":  row("纬度,经度", "N 30° 54′ 19.5″,103º42.315’"),
		"spaces, colons":   row("纬度,经度", "30 54 19.5,103:42:18.9"),
		"one column":       row("经纬度", `"103.70525,30.9054167"`),
		"latitude first":   row("经纬度", "30.9054167，103.70525"),
		"one column, DMS":  row("坐标", "30°54′19.5″N 103°42′18.9″E"),
		"no separator":     row("坐标", "东经103°42′18.9″北纬30°54′19.5″"),
		"both commas":      row("坐标", `"(30,9054167; 103,70525)"`),
		"a titled datum":   row("纬度(GCJ-02),经度(GCJ-02)", "GCJLAT,GCJLON"),
		"a row's datum":    row("纬度,经度,坐标系", "GCJLAT,GCJLON,高德"),
		"xlsx":             workbook(t, []any{"点位表"}, []any{"名称", "经度", "纬度", "别名"}, []any{"东门", 103.70525, "30°54′19.5″", "大门|正门"}),
		"GeoJSON":          `{"type":"Feature","properties":{"NAME":"东门","aliases":["大门","正门"]},"geometry":{"type":"Point","coordinates":["103.70525",30.9054167,600]}}`,
		"KML":              kml,
		"KML in GBK":       gbk(t, `<?xml version="1.0" encoding="GB2312"?>`+kml),
		"KMZ":              zipped(t, "files/icon.png", "\x89PNG", "__MACOSX/._doc.kml", "\x00", "doc.kml", kml),
		"Ovital":           "<kml>" + fmt.Sprintf(pin, "<OvCoordType>GCJ02</OvCoordType>", "GCJLON,GCJLAT") + "</kml>",
	}
}

func TestPlacesAsPeopleSaveThem(t *testing.T) {
	back := geo.GCJ02.ToWGS84(gate) // the shift hardly changes over its own length
	shifted := geo.Point{Lat: 2*gate.Lat - back.Lat, Lon: 2*gate.Lon - back.Lon}
	back = geo.GCJ02.ToWGS84(shifted)
	inGCJ := strings.NewReplacer("GCJLAT", fmt.Sprint(shifted.Lat+gate.Lat-back.Lat), "GCJLON", fmt.Sprint(shifted.Lon+gate.Lon-back.Lon))
	for name, content := range placeFiles(t) {
		s, err := load(t, oneDrone+"places: p", "p", inGCJ.Replace(content))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if p := s.Places; len(p) != 1 || p[0].Name != "东门" || !slices.Equal(p[0].Aliases, []string{"大门", "正门"}) || p[0].Distance(gate) > 0.2 {
			t.Errorf("%s: %+v", name, p)
		}
	}
}

func TestDoubtfulPlacesAreRefusedWithTheirRow(t *testing.T) {
	for content, want := range map[string]string{
		"名称,纬度,经度\n乌鲁木齐,87.617,43.825":                                 "p:2: latitude 87.617 and longitude 43.825 look swapped",
		"名称,纬度,经度\n东门,103°42′E,30°54′N":                                "p:2: lat: \"103°42′E\" belongs to the other axis",
		"名称,纬度,经度\n东门,30°61′,103.7":                                    "p:2: lat",
		"名称,纬度,经度\n东门,30.5°30′,103.7":                                  "p:2: lat",
		"名称,纬度,经度\n东门,,103.7":                                          "p:2: lat is empty",
		"名称,纬度,经度\n,30.9,103.7":                                        "p:2: a place has no name",
		"名称,纬度,经度\n东门,3420000,567000":                                  "projected",
		"名称,纬度,经度\n东门,30,9,103,7":                                      "p:2: the row has 5 cells",
		"名称,坐标\n安卡拉,39.93 32.86":                                       "p:2: \"39.93 32.86\" could be more than one position",
		"名称,坐标\n东门,\"30,9\"":                                           "p:2",
		"名称,lat/lon\n东门,103.7 30.9":                                    "look swapped",
		"名称,wgs84_lat,wgs84_lon,bd09_lat,bd09_lon\n":                   "two columns for lat",
		"名称,纬度,经度,坐标系\n东门,30.9,103.7,北京54":                             "p:2: 坐标系",
		"名称,纬度,经度,最低高度\n东门,30.9,103.7,\"1,200\"":                       "p:2: 最低高度",
		"名称,纬度,经度,备注\n东门,30°54'1\",103.7,\"未完\n西门,30,103":              "line 2: a quotation mark is not closed",
		"东门,30.9,103.7":                                                "header",
		"":                                                             "empty",
		"\xd0\xcf\x11\xe0old":                                          "save it as .xlsx",
		"PK\x03\x04cut":                                                "damaged",
		workbook(t, []any{"名称", "经度", "纬度"}, []any{"东门", 30.9, 103.7}): `p: sheet "Sheet1" row 3: latitude 103.7`,
	} {
		_, err := load(t, oneDrone+"places: p", "p", content)
		testenv.WantError(t, err, want)
	}
}

func TestADatumIsDeclaredAndNeverGuessed(t *testing.T) {
	const vehicles, beijing = "vehicles: [{id: a, number: 1}]\n", "name,lat,lon\n北京,39.905603,116.413642"
	_, err := load(t, vehicles+"places: p", "p", beijing)
	testenv.WantError(t, err, "p: say which datum")
	for _, yaml := range []string{"datum: GCJ-02\nplaces: p", "datum: bd09\nplaces: {file: p, datum: gcj02}", "places: [{file: p, datum: gcj02}]"} {
		if s := testenv.Must(load(t, vehicles+yaml, "p", beijing))(t); s.Places[0].Distance(geo.Point{Lat: 39.9042, Lon: 116.4074}) > 1 {
			t.Errorf("%s gave %v", yaml, s.Places)
		}
	}
	_, err = load(t, vehicles+"places: {file: p, datum: bd09}", "p", "name,lat,lon,datum\n北京,39.9,116.4,GCJ-02")
	testenv.WantError(t, err, "p:2: the file says gcj02, and the site lists it as bd09")
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	var many strings.Builder
	for i := range 50_001 {
		fmt.Fprintf(&many, "点%d,30.9,103.7\n", i)
	}
	for want, content := range map[string]string{
		"larger than the limit": strings.Repeat(" ", 16<<20+1),
		"nested more than 64":   `{"a":` + strings.Repeat("[", 100_000),
		"64 deep, or":           "<kml>" + strings.Repeat("<Folder>", 100_000),
		"unpacks to more":       zipped(t, "doc.kml", strings.Repeat(" ", 65<<20)),
		"limit of 50000":        "name,lat,lon\n" + many.String(),
		"not valid KML":         `<!DOCTYPE k [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><kml>&b;</kml>`,
	} {
		_, err := load(t, oneDrone+"places: p", "p", content)
		testenv.WantError(t, err, want)
	}
}

// fuzzFiles has whatever loads be usable. wrap gets a format past the checks that random bytes fail.
func fuzzFiles(f *testing.F, wrap func(testing.TB, string) string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		s, err := load(t, oneDrone+"places: p\nzones: {file: p, kind: no_fly}", "p", wrap(t, content))
		if err == nil && (slices.ContainsFunc(s.Places, func(p site.Place) bool { return !p.Valid() || p.Name == "" }) ||
			slices.ContainsFunc(s.Zones, func(z site.Zone) bool { return z.Name == "" || len(z.Outlines()) == 0 || len(z.Outlines()[0][0]) < 4 })) {
			t.Errorf("loaded %+v and %+v", s.Places, s.Zones)
		}
	})
}

func asItIs(_ testing.TB, content string) string { return content }

func FuzzTable(f *testing.F) {
	files := placeFiles(f)
	fuzzFiles(f, asItIs, cleanCSV, files["untidy"], files["bare seconds"], files["no separator"], files["both commas"], files["GBK with a title"], circleCSV)
}

func FuzzWorksheet(f *testing.F) {
	blank := workbook(f)
	parts := map[string]string{}
	for _, entry := range testenv.Must(zip.NewReader(strings.NewReader(blank), int64(len(blank))))(f).File {
		var content bytes.Buffer
		testenv.Must(content.ReadFrom(testenv.Must(entry.Open())(f)))(f)
		parts[entry.Name] = content.String()
	}
	text := func(value string) string { return `<c t="inlineStr"><is><t>` + value + `</t></is></c>` }
	fuzzFiles(f, func(t testing.TB, sheet string) string {
		files := []string{"xl/worksheets/sheet1.xml", sheet}
		for name, content := range parts {
			if name != files[0] {
				files = append(files, name, content)
			}
		}
		return zipped(t, files...)
	}, `<worksheet><sheetData><row r="1">`+text("name")+text("坐标")+`</row><row r="3"><c r="A3" t="s"><v>0</v></c>`+text("30.9,103.7")+`</row></sheetData></worksheet>`)
}

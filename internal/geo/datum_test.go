package geo_test

import (
	"strconv"
	"testing"

	"voiced/internal/geo"
	"voiced/internal/testenv"
)

func TestDatumsAgainstPublishedVectors(t *testing.T) {
	worst, checked := 0.0, 0
	for _, row := range testenv.Table(t, "geo", "datum_vectors.tsv") {
		at := func(column int) geo.Point {
			lon, _ := strconv.ParseFloat(row[column], 64)
			lat, _ := strconv.ParseFloat(row[column+1], 64)
			return geo.Point{Lat: lat, Lon: lon}
		}
		for datum, column := range map[geo.Datum]int{geo.WGS84: 1, geo.GCJ02: 3, geo.BD09: 5} {
			if row[column] == "" {
				continue
			}
			off := datum.ToWGS84(at(column)).Distance(at(1))
			if worst, checked = max(worst, off), checked+1; off > 1 {
				t.Errorf("%s in %s is %.2f m off", row[0], datum, off)
			}
		}
	}
	if t.Logf("%d positions, the worst %.3f m off", checked, worst); checked < 1900 {
		t.Error("too few were checked")
	}
}

func TestDatumsShiftNothingOutsideChina(t *testing.T) {
	if ankara := (geo.Point{Lat: 39.93, Lon: 32.86}); geo.GCJ02.ToWGS84(ankara) != ankara || ankara.Plausible() != nil {
		t.Error("it was moved, or refused")
	}
}

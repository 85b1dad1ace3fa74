package geo

import (
	"errors"
	"fmt"
	"math"
)

// Datum is a way of giving positions. China's web maps shift them by hundreds of metres.
type Datum string

// The datums.
const (
	WGS84 Datum = "wgs84"
	GCJ02 Datum = "gcj02"
	BD09  Datum = "bd09"
)

// ToWGS84 undoes the datum's shift. Neither shift has an exact inverse, but both change slowly, so iteration finds it.
func (d Datum) ToWGS84(p Point) Point {
	if d != GCJ02 && d != BD09 || !p.inChina() {
		return p
	}
	guess := p
	for range 6 {
		shifted := guess.toGCJ02()
		if d == BD09 {
			shifted = shifted.toBD09()
		}
		guess = Point{guess.Lat + p.Lat - shifted.Lat, guess.Lon + p.Lon - shifted.Lon}
	}
	return guess
}

// inChina is the box within which the shifts are applied.
func (p Point) inChina() bool {
	return p.Lon >= 72.004 && p.Lon <= 137.8347 && p.Lat >= 0.8293 && p.Lat <= 55.8271
}

func (p Point) toGCJ02() Point {
	// The shift is in metres on the Krasovsky ellipsoid.
	const krasovskyM, krasovskyEccentricitySquared = 6378245, 0.00669342162296594323
	x, y := p.Lon-105, p.Lat-35
	wave := func(amplitude, halfPeriod, at float64) float64 {
		return amplitude * 2 / 3 * math.Sin(math.Pi*at/halfPeriod)
	}
	ripple, root := wave(20, 1.0/6, x)+wave(20, 0.5, x), math.Sqrt(math.Abs(x))
	north := -100 + 2*x + 3*y + 0.2*y*y + 0.1*x*y + 0.2*root + ripple + wave(20, 1, y) + wave(40, 3, y) + wave(160, 12, y) + wave(320, 30, y)
	east := 300 + x + 2*y + 0.1*x*x + 0.1*x*y + 0.1*root + ripple + wave(20, 1, x) + wave(40, 3, x) + wave(150, 12, x) + wave(300, 30, x)
	perEast, perNorth := ellipsoidScale(krasovskyM, krasovskyEccentricitySquared, p.Lat)
	return Point{p.Lat + north/perNorth, p.Lon + east/perEast}
}

// toBD09 takes a GCJ-02 position.
func (p Point) toBD09() Point {
	const ripple = math.Pi * 3000 / 180
	radius := math.Hypot(p.Lon, p.Lat) + 0.00002*math.Sin(p.Lat*ripple)
	sin, cos := math.Sincos(math.Atan2(p.Lat, p.Lon) + 0.000003*math.Cos(p.Lon*ripple))
	return Point{radius*sin + 0.006, radius*cos + 0.0065}
}

// Plausible says what is wrong with a position that someone wrote down. In western China a longitude is also
// a valid latitude, so one in the Barents Sea is taken to be swapped too.
func (p Point) Plausible() error {
	swapped := Point{p.Lon, p.Lat}
	switch {
	case !p.Valid() && swapped.Valid(), swapped.inChina() && swapped.Lat > 26:
		return fmt.Errorf("latitude %v and longitude %v look swapped", p.Lat, p.Lon)
	case math.Abs(p.Lat) <= 1e-6 && math.Abs(p.Lon) <= 1e-6:
		return errors.New("0,0 is not a real position")
	case !p.Valid():
		return fmt.Errorf("latitude %v and longitude %v are not in degrees; projected coordinates are not supported", p.Lat, p.Lon)
	}
	return nil
}

package phrase

import (
	"math"
	"slices"
	"strconv"

	"voiced/internal/geo"
	"voiced/internal/numeral"
	"voiced/internal/site"
)

// Home is the name of a take-off point.
const Home = "起飞点"

// atPlaceM is how near counts as being at a place.
const atPlaceM = 15

// Landmark is anything with a name and a position.
type Landmark struct {
	Name string
	geo.Point
}

// Whereabouts is a point, seen from a landmark if there is one.
type Whereabouts struct {
	From  Landmark
	Point geo.Point
}

// Locate describes a point by the nearest place, or by home, which may be nil, if that is much nearer.
func (w Wording) Locate(p geo.Point, home *geo.Point) Whereabouts {
	const placePreferenceM = 200
	at := Whereabouts{Point: p}
	for _, place := range w.Site.Nearest(p, 1) {
		at.From = Landmark{place.Name, place.Point}
	}
	if home != nil && (at.From.Name == "" || p.Distance(*home)+placePreferenceM < p.Distance(at.From.Point)) {
		at.From = Landmark{Home, *home}
	}
	return at
}

func (at Whereabouts) words(aloft bool) Line {
	distance := at.From.Distance(at.Point)
	switch {
	case at.From.Name == "":
		return coordinates(at.Point)
	case distance > atPlaceM:
		return slices.Concat(Line{at.From.Name, compassWord(at.From.Bearing(at.Point))}, about(distance))
	case aloft:
		return Line{at.From.Name, "上空"}
	}
	return Line{at.From.Name}
}

// String is for the written report.
func (at Whereabouts) String() string { return at.words(false).String() }

func about(distanceM float64) Line {
	if distanceM >= 9950 {
		return join("约", amount(math.Round(distanceM/100)/10, "公里"))
	}
	return join("约", roughMetres(distanceM))
}

// Lies says where something that does not move is.
func Lies(name string, at Whereabouts) Line {
	return sentence(join(name, join("在", at.words(false))))
}

// Dictate reads coordinates a digit at a time, for someone who is writing them down.
func Dictate(name string, p geo.Point) Line {
	slowly := func(value float64, positive, negative string) Line {
		if value < 0 {
			positive = negative
		}
		digits := strconv.FormatFloat(math.Abs(value), 'f', 5, 64)
		whole, _ := strconv.Atoi(digits[:len(digits)-6])
		line := Line{positive, Beat, numeral.Spell(float64(whole)), Beat, "点"}
		for _, digit := range digits[len(digits)-5:] {
			line = append(line, Beat, numeral.Spell(float64(digit-'0')))
		}
		return line
	}
	return sentence(Line{name, "的坐标"}, slowly(p.Lat, "北纬", "南纬"), slowly(p.Lon, "东经", "西经"))
}

// Apart gives the distance between two landmarks.
func Apart(a, b Landmark) Line {
	if a.Distance(b.Point) < 1 {
		return sentence(Line{a.Name, "就在", b.Name})
	}
	return sentence(slices.Concat(Line{a.Name, "到", b.Name}, about(a.Distance(b.Point))))
}

// Nearest names what is nearest to a landmark.
func Nearest(to, found Landmark) Line {
	gap := Line{"就在那里"}
	if distance := to.Distance(found.Point); distance >= 1 {
		gap = join("相距", about(distance))
	}
	return sentence(Line{"离", to.Name, "最近的是", found.Name}, gap)
}

// Around lists what is within a radius of a landmark.
func Around(centre Landmark, radiusM float64, found []Landmark) Line {
	opening := slices.Concat(Line{centre.Name, "周围"}, metres(radiusM))
	if len(found) == 0 {
		return sentence(append(opening, "内没有找到"))
	}
	return append(append(opening, "内有"), listed(found, "个", func(l Landmark) Line {
		if centre.Distance(l.Point) <= atPlaceM {
			return sentence(Line{l.Name}, Line{"就在那里"})
		}
		return sentence(Line{l.Name}, join(compassWord(centre.Bearing(l.Point)), about(centre.Distance(l.Point))))
	})...)
}

// Region is a zone or, if RadiusM is set, the surroundings of a place.
type Region struct {
	Name    string
	RadiusM float64
}

func (r Region) words() Line {
	if r.RadiusM > 0 {
		return slices.Concat(Line{r.Name, "周围"}, metres(r.RadiusM), Line{"内"})
	}
	return Line{r.Name, "内"}
}

// Within says whether a vehicle is in a region.
func (w Wording) Within(id string, r Region, inside bool) Line {
	return sentence(slices.Concat(Line{w.vehicle(id), map[bool]string{true: "在", false: "不在"}[inside]}, r.words()))
}

// Occupants lists the vehicles in a region.
func (w Wording) Occupants(r Region, ids []string) Line {
	if len(ids) == 0 {
		return sentence(append(r.words(), "没有设备"))
	}
	return sentence(slices.Concat(r.words(), Line{"有"}, w.someVehicles(ids)))
}

// Size gives the size of a zone.
func Size(name string, squareMetres float64) Line {
	if squareMetres >= 1e6 {
		return sentence(slices.Concat(Line{name, "面积约"}, amount(twoFigures(squareMetres/1e6), "平方公里")))
	}
	return sentence(slices.Concat(Line{name, "面积约"}, amount(twoFigures(squareMetres), "平方米")))
}

func twoFigures(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 2, 64), 64)
	return rounded
}

// OnlyAPoint says that a place has no extent.
func OnlyAPoint(name string) Line {
	return sentence(Line{name, "只是一个点"}, Line{"没有划定范围"})
}

// Airspace is what the zones say of a place.
type Airspace struct {
	// Inside and Overlapped name a no-fly zone, or are empty.
	Inside, Overlapped string
	OutsideKeepIn      bool
}

// Words says whether a drone may be sent there, as far as zones go.
func (a Airspace) Words(name string) Line {
	switch {
	case a.Inside != "":
		return sentence(Line{name, "在", a.Inside, "内"}, Line{"是禁飞区"}, Line{"不能飞"})
	case a.Overlapped != "":
		return sentence(Line{name, "有一部分在", a.Overlapped, "内"}, Line{"那里不能飞"})
	case a.OutsideKeepIn:
		return sentence(Line{name, "不在禁飞区内"}, Line{"但在作业范围以外"}, Line{"不能飞"})
	}
	return sentence(Line{name, "不在禁飞区内"})
}

// Restrictions lists the no-fly zones, and gives the ceiling.
func (w Wording) Restrictions() Line {
	zones := slices.DeleteFunc(slices.Clone(w.Site.Zones), func(z site.Zone) bool { return z.Kind != site.NoFly })
	ceiling := sentence(join("现在限高", metres(w.Site.Limits.CeilingM)))
	if len(zones) == 0 {
		return append(ceiling, sentence(Line{"没有禁飞区"})...)
	}
	return slices.Concat(ceiling, Line{"禁飞区有"}, listed(zones, "个", func(z site.Zone) Line { return sentence(Line{z.Name}) }))
}

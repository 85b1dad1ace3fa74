package geofile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"voiced/internal/geo"
)

const longestPosition = 120

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$`)
	// Minutes and seconds may be marked, or only follow a space or a colon.
	sexagesimal = regexp.MustCompile(`^(\d+(?:[.,]\d+)?)(?:\s*°\s*|\s*:\s*|\s+|$)(?:(\d+(?:[.,]\d+)?)(?:\s*'\s*|\s*:\s*|\s+|$)(?:(\d+(?:[.,]\d+)?)\s*"?)?)?$`)
	marks       = strings.NewReplacer("º", "°", "˚", "°", "度", "°", "分", "'", "′", "'", "’", "'", "‘", "'", "秒", `"`, "″", `"`, "”", `"`, "“", `"`, "−", "-", "。", ".")
	hemispheres = strings.NewReplacer("北纬", "N", "南纬", "S", "东经", "E", "西经", "W", "北緯", "N", "南緯", "S", "東經", "E", "西經", "W", "''", `"`)
)

func decimal(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil && plainNumber.MatchString(text)
}

// canonical also drops the apostrophe that makes a spreadsheet keep a number as text.
func canonical(text string) string {
	return strings.Trim(strings.TrimPrefix(hemispheres.Replace(strings.ToUpper(norm.NFKC.String(marks.Replace(tidy(text))))), "'"), " ()[]")
}

// angle is degrees, with the axis that a hemisphere's letter shows them to be on.
type angle struct {
	degrees float64
	axis    field
}

func parseAngle(text string) (a angle, ok bool) {
	text, sign := strings.TrimSpace(text), 1.0
	for _, letter := range []string{"N", "S", "E", "W"} {
		rest, found := strings.CutPrefix(text, letter)
		if !found {
			rest, found = strings.CutSuffix(text, letter)
		}
		if found {
			text, a.axis = strings.TrimSpace(rest), map[bool]field{true: latField, false: lonField}[letter == "N" || letter == "S"]
			sign = map[bool]float64{true: -1, false: 1}[letter == "S" || letter == "W"]
			break
		}
	}
	if rest, negative := strings.CutPrefix(text, "-"); negative && a.axis == "" {
		text, sign = rest, -1
	}
	if value, plain := decimal(text); plain && !strings.HasPrefix(text, "-") {
		return angle{sign * value, a.axis}, true
	}
	parts := sexagesimal.FindStringSubmatch(text)
	if parts == nil {
		return a, false
	}
	parts = slices.DeleteFunc(parts[1:], func(part string) bool { return part == "" })
	for i, part := range parts {
		value, _ := decimal(part)
		if i > 0 && value >= 60 || i < len(parts)-1 && strings.ContainsAny(part, ".,") {
			return a, false
		}
		a.degrees += sign * value / []float64{1, 60, 3600}[i]
	}
	return a, true
}

// parseDegrees reads one coordinate, as a decimal or as degrees, minutes and seconds.
func parseDegrees(text string, axis field) (float64, error) {
	if text == "" {
		return 0, fmt.Errorf("%s is empty", axis)
	}
	switch a, ok := parseAngle(canonical(text)); {
	case !ok || len(text) > longestPosition:
		return 0, fmt.Errorf("%s: %.40q is not in degrees, such as 30.9054 or 30°54′19.5″", axis, text)
	case a.axis != "" && a.axis != axis:
		return 0, fmt.Errorf("%s: %q belongs to the other axis, so the columns look swapped", axis, text)
	default:
		return a.degrees, nil
	}
}

// ParsePosition reads both coordinates from one piece of text, in either order. It fails unless only one position can be meant.
func ParsePosition(text string) (geo.Point, error) { return parsePair(text, "") }

// parsePair takes the axis that a title puts first, if it does.
func parsePair(text string, first field) (geo.Point, error) {
	var meant []geo.Point
	var fault error
	for _, pair := range splits(canonical(text)) {
		a, b := pair[0], pair[1]
		for _, order := range [][2]field{{latField, lonField}, {lonField, latField}} {
			p := geo.Point{Lat: a.degrees, Lon: b.degrees}
			if order[0] == lonField {
				p = geo.Point{Lat: b.degrees, Lon: a.degrees}
			}
			titled := a.axis == "" && b.axis == "" && first != "" && first != order[0]
			if titled || cmp.Or(a.axis, order[0]) != order[0] || cmp.Or(b.axis, order[1]) != order[1] {
				continue
			}
			if err := p.Plausible(); err != nil {
				fault = cmp.Or(fault, err)
			} else if !slices.Contains(meant, p) {
				meant = append(meant, p)
			}
		}
	}
	switch {
	case len(meant) == 1:
		return meant[0], nil
	case len(meant) > 1:
		return geo.Point{}, fmt.Errorf("%q could be more than one position; mark the coordinates with N and E, or give each a column", text)
	}
	return geo.Point{}, cmp.Or(fault, fmt.Errorf("%.60q is not a latitude and a longitude", text))
}

// splits lists the ways of reading text as two angles, at the strongest kind of separator that gives any.
func splits(text string) (pairs [][2]angle) {
	if len(text) > longestPosition {
		return nil
	}
	try := func(left, separator, right string) {
		a, leftOK := parseAngle(left)
		b, rightOK := parseAngle(right)
		if leftOK && rightOK && (isFine(left) && isFine(right) || separator != " " && strings.Contains(text, ".")) {
			pairs = append(pairs, [2]angle{a, b})
		}
	}
	for _, separators := range [][]string{{";", "/", "|", "、", "\t", "\n"}, {", "}, {" "}, {","}, {""}} {
		for at := range text {
			for _, separator := range separators {
				byLetter := at > 0 && strings.ContainsAny(text[at-1:at+1], "NSEW")
				if strings.HasPrefix(text[at:], separator) && (separator != "" || byLetter) {
					try(text[:at], separator, text[at+len(separator):])
				}
			}
		}
		if len(pairs) > 0 {
			break
		}
	}
	return pairs
}

// isFine is false for bare whole degrees, which are 100 km apart and so more likely half of something else.
func isFine(text string) bool { return strings.ContainsAny(strings.TrimSpace(text), `.,°:NSEW `) }

package intent

import "slices"

// QueryKind is what a question asks.
type QueryKind string

// The kinds of question.
const (
	AskPosition  QueryKind = "position"
	AskHeight    QueryKind = "height"
	AskDistance  QueryKind = "distance"
	AskNearest   QueryKind = "nearest"
	AskNearby    QueryKind = "nearby"
	AskInArea    QueryKind = "in_area"
	AskAreaSize  QueryKind = "area_size"
	AskZone      QueryKind = "zone"
	AskBattery   QueryKind = "battery"
	AskCanReach  QueryKind = "can_reach"
	AskStatus    QueryKind = "status"
	AskAvailable QueryKind = "available"
	AskProgress  QueryKind = "progress"
	AskAlerts    QueryKind = "alerts"
	AskRecords   QueryKind = "records"
	AskHandbook  QueryKind = "handbook"
)

// Route is where a kind of question belongs, or RouteNone if there is no such kind.
func (k QueryKind) Route() Route {
	switch k {
	case AskPosition, AskHeight, AskDistance, AskNearest, AskNearby, AskInArea, AskAreaSize, AskZone:
		return RouteSpatial
	case AskBattery, AskCanReach, AskStatus, AskAvailable, AskProgress, AskAlerts, AskRecords:
		return RouteStatus
	case AskHandbook:
		return RouteHandbook
	}
	return RouteNone
}

// Aspect is something in a question's wording that shapes the answer.
type Aspect string

// The aspects.
const (
	Coordinates Aspect = "coordinates"
	Least       Aspect = "least"
	Most        Aspect = "most"
	// AnyVehicle is 谁 or 哪架, which the vehicle last spoken of must not narrow.
	AnyVehicle Aspect = "any_vehicle"
	AnyPlace   Aspect = "any_place"
	Drones     Aspect = "drones"
	// Pronoun is 它, There is 那里, and Home is 起飞点 or 这里.
	Pronoun Aspect = "pronoun"
	There   Aspect = "there"
	Home    Aspect = "home"
	Money   Aspect = "money"
	Latest  Aspect = "latest"
	Today   Aspect = "today"
	// Searched asks about a search, and not about an arrival.
	Searched Aspect = "searched"
)

// Aspects lists every aspect.
func Aspects() []Aspect {
	return []Aspect{Coordinates, Least, Most, AnyVehicle, AnyPlace, Drones, Pronoun, There, Home, Money, Latest, Today, Searched}
}

// Query is a question. Places are in the order spoken.
type Query struct {
	Kind     QueryKind `json:"kind"`
	Vehicles []string  `json:"vehicles"`
	Places   []string  `json:"places"`

	Aspects []Aspect `json:"-"`
	RadiusM *float64 `json:"-"`
	// Label is the expense asked about.
	Label string `json:"-"`
}

// Has reports whether the question has an aspect.
func (q Query) Has(aspect Aspect) bool { return slices.Contains(q.Aspects, aspect) }

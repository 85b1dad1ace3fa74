package intent

// QueryKind is what a question asks.
type QueryKind string

// Route is where a kind of question belongs, or RouteNone if there is no such kind.
func (k QueryKind) Route() Route {
	switch k {
	case "position", "height", "distance", "nearest", "nearby", "in_area", "area_size", "zone":
		return RouteSpatial
	case "battery", "can_reach", "status", "available", "progress", "alerts", "records":
		return RouteStatus
	case "handbook":
		return RouteHandbook
	}
	return RouteNone
}

// Query is a question. Places are in the order spoken.
type Query struct {
	Kind     QueryKind `json:"kind"`
	Vehicles []string  `json:"vehicles"`
	Places   []string  `json:"places"`
}

// The kinds of record.
const (
	Expense = "expense"
	Note    = "note"
)

// Record is something to write down: an expense has a label and an amount in yuan, and a note has text.
type Record struct {
	Kind   string  `json:"kind"`
	Label  string  `json:"label,omitempty"`
	Amount float64 `json:"amount,omitempty"`
	Text   string  `json:"text,omitempty"`
}

package intent

// The kinds of record.
const (
	Expense = "expense"
	Note    = "note"
	// Retraction strikes out the last record. With an amount, it puts that in its place.
	Retraction = "retraction"
)

// Record is something to write down: an expense has a label and an amount in yuan, and a note has text.
type Record struct {
	Kind   string  `json:"kind"`
	Label  string  `json:"label,omitempty"`
	Amount float64 `json:"amount,omitempty"`
	Text   string  `json:"text,omitempty"`
	// Vehicles are those that a note names.
	Vehicles []string `json:"-"`
}

package report

import "time"

// Listing is the latest rows, the newest first, for a screen.
type Listing struct {
	Rows []Listed `json:"rows"`
	// Earlier counts those left out, and Total is of all the expenses.
	Earlier int     `json:"earlier"`
	Total   float64 `json:"total"`
}

// Listed is one row.
type Listed struct {
	Time     time.Time `json:"time"`
	Category string    `json:"category"`
	Vehicle  string    `json:"vehicle"`
	What     string    `json:"what"`
	Where    string    `json:"where"`
	Amount   float64   `json:"amount"`
	Result   string    `json:"result"`
	Consent  string    `json:"consent"`
	Said     string    `json:"said"`
	Struck   bool      `json:"struck"`
	Trouble  bool      `json:"trouble"`
}

// Listing gives up to limit rows.
func (r *Report) Listing(limit int) Listing {
	listing := Listing{Rows: []Listed{}, Earlier: max(0, len(r.rows)-limit), Total: r.total}
	for i := len(r.rows) - 1; i >= listing.Earlier; i-- {
		e := r.rows[i]
		listing.Rows = append(listing.Rows, Listed{e.Time, e.Category, e.Vehicle, e.What, e.Where, e.Amount, e.Result, e.Consent, e.Said, e.Struck, e.Trouble})
	}
	return listing
}

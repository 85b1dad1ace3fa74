package report

import (
	"html/template"
	"io"
	"slices"
	"strings"
	"time"
)

// table is one section of the page.
type table struct {
	Title string
	Rows  []row
	// Show names the optional columns.
	Show  map[string]bool
	Total bool
}

// HTML writes the whole report as one file that runs no script and fetches nothing.
func (r *Report) HTML(w io.Writer) error {
	t, err := template.New("").Funcs(template.FuncMap{"local": r.local, "text": oneLine}).Parse(page)
	if err != nil {
		return err
	}
	section := func(title, show string, rows []row) table {
		each := table{Title: title, Rows: rows, Show: map[string]bool{}, Total: title == expense}
		for column := range strings.FieldsSeq(show) {
			each.Show[column] = true
		}
		return each
	}
	standing := func(category string) int {
		return len(slices.DeleteFunc(r.only(category), func(each row) bool { return each.Struck }))
	}
	var from, to time.Time
	if len(r.rows) > 0 {
		from, to = r.rows[0].Time, r.rows[len(r.rows)-1].Time
	}
	return t.Execute(w, map[string]any{
		"Title": r.title(), "Made": r.made, "Zone": r.made.Format("UTC-07:00"), "From": from, "To": to, "Incomplete": r.incomplete,
		"Total": r.total, "Searches": r.searches, "Map": r.sketch(),
		"Counts": []struct {
			Name  string
			Count int
		}{{find, standing(find)}, {sortie, standing(sortie)}, {command, standing(command)}, {refusal, standing(refusal)}},
		"Tables": []table{
			section(find, "vehicle where", r.only(find)),
			section(sortie, "vehicle result", r.only(sortie)),
			section(command, "vehicle consent result said", r.only(command)),
			section(refusal, "said", r.only(refusal)),
			section(expense, "amount", r.only(expense)),
			section("时间线", "category vehicle amount consent result said", r.rows),
		},
	})
}

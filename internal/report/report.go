// Package report writes the after-action report, in Chinese and local time. Whatever was spoken stays text.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/geo"
	"voiced/internal/ledger"
	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/internal/track"
	"voiced/store"
)

// Sources are all that was kept.
type Sources struct {
	// Site is as its files give it.
	Site    *site.Site
	Journal []store.Entry
	Records ledger.Book
	Alarms  []Alarm
	Fixes   []track.Fix
	// Incomplete is set when some of them could not be read.
	Incomplete bool
}

// Alarm is an alarm and its time.
type Alarm struct {
	alarm.Alarm
	Time time.Time
}

// The categories of row.
const (
	command  = "指令"
	refusal  = "拒绝"
	dropped  = "未执行"
	change   = "场地"
	warning  = "告警"
	find     = "发现"
	note     = "记录"
	expense  = "开销"
	retracts = "更正"
	sortie   = "架次"
)

// row is one thing that happened.
type row struct {
	Time                                     time.Time
	Category, Vehicle, What, Result, Consent string
	// Where is in words, and Position is not valid if there is none.
	Where    string
	Position geo.Point
	HeightM  float64
	Amount   float64
	Said     string
	// Struck is set on a record that was retracted, and Trouble on what went wrong.
	Struck, Trouble bool
}

// Report is ready to be written in any form.
type Report struct {
	site       *site.Site
	made       time.Time
	incomplete bool
	rows       []row
	sorties    []track.Sortie
	searches   []string
	total      float64
}

// New puts everything in order of time.
func New(s Sources, now time.Time) *Report {
	r := &Report{site: s.Site, made: now, incomplete: s.Incomplete, sorties: track.Sorties(s.Fixes), total: s.Records.Standing().Total()}
	r.addJournal(s.Journal)
	r.addRecords(s.Records)
	for _, a := range s.Alarms {
		what := clause(r.words().Alarm(a.Alarm))
		r.rows = append(r.rows, row{Time: a.Time, Category: warning, Vehicle: r.vehicle(a.Vehicle), What: strings.TrimPrefix(what, "注意，"), Trouble: !a.Cleared})
	}
	for _, flight := range r.sorties {
		r.addSortie(flight)
	}
	slices.SortStableFunc(r.rows, func(a, b row) int { return a.Time.Compare(b.Time) })
	return r
}

// Began reports whether some text is the start of a report in any form.
func Began(start string) bool {
	return strings.Contains(start, "voiced report") || strings.HasPrefix(start, byteOrderMark+strings.Join(columns(), ","))
}

func (r *Report) words() phrase.Wording { return phrase.Wording{Site: r.site} }

func (r *Report) vehicle(id string) string { return r.site.Spoken(id) }

func (r *Report) title() string { return cmp.Or(r.site.Name, "现场") + "行动报告" }

func (r *Report) local(t time.Time) string { return t.In(r.made.Location()).Format(time.DateTime) }

func clause(line phrase.Line) string { return strings.TrimSuffix(line.String(), phrase.Period) }

func (r *Report) only(categories ...string) []row {
	return slices.DeleteFunc(slices.Clone(r.rows), func(each row) bool { return !slices.Contains(categories, each.Category) })
}

func (r *Report) addSortie(flight track.Sortie) {
	lengthM, highestM := flight.Extent()
	first, last := flight[0], flight.End()
	if first.Grounded { // that fix is older than the command to take off
		first.Time = flight[1].Time
	}
	seconds := int(last.Time.Sub(first.Time).Round(time.Second).Seconds())
	each := row{
		Time: first.Time, Category: sortie, Vehicle: r.vehicle(first.Vehicle), Result: "结束于 " + r.local(last.Time),
		What: fmt.Sprintf("历时 %d 分 %d 秒，行程 %.0f 米", seconds/60, seconds%60, lengthM),
	}
	if highestM > 0 {
		each.What += fmt.Sprintf("，最高 %.0f 米", highestM)
	}
	if first.BatteryPct != nil && last.BatteryPct != nil {
		each.What += fmt.Sprintf("，电量 %.0f%% → %.0f%%", *first.BatteryPct, *last.BatteryPct)
	}
	if !last.Grounded {
		each.Result, each.Trouble = "没有结束的记录，最后数据在 "+r.local(last.Time), true
	}
	r.rows = append(r.rows, each)
}

// details decodes what it can. An entry that lacks them is still reported.
func details[T any](e store.Entry) (value T) {
	_ = json.Unmarshal(e.Details, &value)
	return value
}

package report

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/internal/track"
	"voiced/store"
)

func written(t *testing.T, write func(io.Writer) error) string {
	var out strings.Builder
	if testenv.Check(t, write(&out)); !Began(out.String()[:min(out.Len(), 1024)]) {
		t.Error("a report is not known for one")
	}
	return out.String()
}

func TestSpokenTextStaysText(t *testing.T) {
	for _, text := range []string{
		`<script>alert(1)</script>`, `"><img src=x onerror=alert(1)>`, `]]></name><NetworkLink>`, `$[name]&lt;b&gt;`,
		`=cmd|' /C calc'!A0`, `+1+1`, `-1+1`, `@SUM(A1)`, "\t=1+1", " =1+1", "＝1+1", "a\r\n=1+1", "a;=1+1", "\u200b=1+1", "\x00\x1b[2J",
	} {
		s, now := testenv.Site(t), time.Now()
		s.Name, s.Zones[0].Name = text, text
		here := []ledger.Position{{Vehicle: text, Point: s.Places[0].Point}}
		change := testenv.Must(json.Marshal(site.Change{Kind: intent.ChangePlace, Name: text, Point: s.Places[0].Moved(0, 1)}))(t)
		r := New(Sources{
			Site: s, Fixes: []track.Fix{{Vehicle: text, Time: now, Lat: 30.9, Lon: 103.7}},
			Records: ledger.Book{
				{Number: 1, Record: intent.Record{Kind: intent.Note, Text: text + "发现"}, Said: text, Positions: here},
				{Number: 2, Record: intent.Record{Kind: intent.Expense, Label: text, Amount: 1}},
			},
			Journal: []store.Entry{
				{Type: store.CommandEntry, Vehicle: text, Action: text, Status: store.Failed, Reason: text, Text: text, ConfirmedBy: text},
				{Type: store.SiteEntry, Details: change},
			},
		}, now)

		page := written(t, r.HTML)
		if strings.Contains(page, "<script") || strings.Contains(page, "<img") || strings.Contains(page, "<Network") || strings.Contains(page, "\x1b") {
			t.Errorf("%q got into the page", text)
		}
		for _, cell := range slices.Concat(testenv.Must(csv.NewReader(strings.NewReader(written(t, r.CSV))).ReadAll())(t)...) {
			if start := strings.TrimLeft(cell, " \t\u200b"); strings.ContainsAny(cell, ";\r\n") || start != "" && strings.ContainsRune("=+-@＝", []rune(start)[0]) {
				t.Errorf("%q gave the cell %q", text, cell)
			}
		}
		var kml kmlDocument
		testenv.Check(t, xml.Unmarshal([]byte(written(t, r.KML)), &kml))
		for _, folder := range kml.Folders {
			if len(folder.Placemarks) != 1 || strings.ContainsAny(kml.Name+folder.Placemarks[0].Name+folder.Placemarks[0].Description, "<>&$") {
				t.Errorf("%q gave %+v", text, folder)
			}
		}
	}
}

func TestTimesAreLocalAndRetractedRecordsAreKeptButNotCounted(t *testing.T) {
	at := time.Date(2026, 5, 12, 18, 28, 0, 0, time.UTC)
	record := func(number int, r intent.Record, retracts int) ledger.Entry {
		return ledger.Entry{Number: number, Time: at, Record: r, Retracts: retracts}
	}
	r := New(Sources{Site: &site.Site{}, Records: ledger.Book{
		record(1, intent.Record{Kind: intent.Expense, Label: "打车", Amount: 35}, 0), record(2, intent.Record{Kind: intent.Expense, Label: "吃饭", Amount: 50}, 0),
		record(3, intent.Record{Kind: intent.Retraction}, 2), record(4, intent.Record{Kind: intent.Note, Text: "东门没有发现人"}, 0),
	}}, at.In(time.FixedZone("", 8*3600)))
	const want = byteOrderMark + "时间,类别,设备,内容,结果,确认方式,金额（元）,已作废金额（元）,位置,纬度,经度,高度（米）,原话\r\n" +
		"2026-05-13 02:28:00,开销,,打车,,,35.00,,,,,,\r\n2026-05-13 02:28:00,开销,,吃饭,已作废,,,50.00,,,,,\r\n" +
		"2026-05-13 02:28:00,更正,,作废 2026-05-13 02:28:00 的记录：吃饭,,,,,,,,,\r\n2026-05-13 02:28:00,记录,,东门没有发现人,,,,,,,,,\r\n"
	if got := written(t, r.CSV); got != want {
		t.Errorf("got\n%s", got)
	}
	if page := written(t, r.HTML); !strings.Contains(page, "<b>35.00</b>") || !strings.Contains(page, "<s>吃饭</s>") || !strings.Contains(page, "<b>0</b>发现") {
		t.Errorf("got\n%s", page)
	}
}

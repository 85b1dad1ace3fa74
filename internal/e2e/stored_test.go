package e2e

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"

	bolt "go.etcd.io/bbolt"

	"voiced/internal/alarm"
	"voiced/internal/control"
	"voiced/internal/handler"
	"voiced/internal/ledger"
	"voiced/internal/testenv"
	"voiced/internal/track"
	"voiced/store"
)

// wantKept fails unless today's type gives back everything that was stored.
func wantKept[T any](t *testing.T, stored []byte) {
	t.Helper()
	var (
		value         T
		before, after any
	)
	testenv.Check(t, json.Unmarshal(stored, &value))
	testenv.Check(t, json.Unmarshal(stored, &before))
	testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(value))(t), &after))
	if !reflect.DeepEqual(before, after) {
		t.Errorf("%s was read as %v", stored, after)
	}
}

func TestEveryStoredValueIsReadWhole(t *testing.T) {
	for _, fixture := range []string{"journal-1", "journal-2"} {
		db := testenv.Must(bolt.Open(testenv.Stored(t, fixture, t.TempDir(), store.JournalFile), 0o600, nil))(t)
		testenv.Check(t, db.View(func(tx *bolt.Tx) error {
			return tx.Bucket([]byte("journal")).ForEach(func(_, value []byte) error {
				wantKept[store.Entry](t, value)
				return nil
			})
		}))
		testenv.Check(t, db.Close())
	}
	dir := t.TempDir()
	testenv.Stored(t, "incident-1", dir, store.IncidentFile)
	for table, check := range map[store.Table]func(*testing.T, []byte){
		store.Records: wantKept[ledger.Entry], store.Alarms: wantKept[alarm.Alarm], store.Tracks: wantKept[[]track.Fix],
		store.Turns: wantKept[handler.Turn], store.Usage: wantKept[handler.Use], store.WebhookOutbox: wantKept[handler.Notice],
	} {
		rows := testenv.Must(control.Client{DataDir: dir}.Rows(t.Context(), table))(t)
		if len(rows) == 0 {
			t.Errorf("%s is empty", table)
		}
		for _, row := range rows {
			check(t, row.Data)
		}
	}
	testenv.Stored(t, "cache-1", dir, store.CacheFile)
	cache := testenv.Must(store.OpenCache(dir))(t)
	if !bytes.Equal(cache.Get("voice/确认吗？"), []byte{0, 0, 1, 2}) {
		t.Error("the phrase is gone")
	}
	testenv.Check(t, cache.Close())
}

// The files were left by a daemon that was killed during a search.
func TestAnIncidentGoesOnFromItsStoredFiles(t *testing.T) {
	b := newBox(t)
	testenv.Stored(t, "journal-2", filepath.Join(b.dir, "data"), store.JournalFile)
	testenv.Stored(t, "incident-1", filepath.Join(b.dir, "data"), store.IncidentFile)
	b.launch(silent, 1)
	b.wantReply("一共花了多少钱", "八十元")
	b.wantReply("B区搜了多少", "共八条航线，完成一条")
	b.wantReply("三号机去发现点", "飞往发现点")
	b.wantRefusal(b.say("三号机去学校"), "no_fly")
	b.wantRefusal(b.say("三号机去北门，高度九十"), "ceiling")
	testenv.Must(b.voiced("report", "--out", "report.html"))(t)
	b.wantFile("report.html", "一号机发现一人", "前往化工厂", "已设立学校禁飞区", "电量只够返航")
	b.wantWire()
}

package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Table is a list of rows in the incident's file.
type Table string

// The tables.
const (
	Records       Table = "records"
	Alarms        Table = "alarms"
	Tracks        Table = "tracks"
	Turns         Table = "turns"
	Usage         Table = "usage"
	MQTTOutbox    Table = "outbox_mqtt"
	WebhookOutbox Table = "outbox_webhook"
)

// Row is one value in a table. Seq gives the order, because the box's clock may be wrong.
type Row struct {
	Seq  uint64          `json:"seq"`
	Time time.Time       `json:"time"`
	Data json.RawMessage `json:"data"`
}

// Decode gives the values of some rows.
func Decode[T any](rows []Row) ([]T, error) {
	values := make([]T, len(rows))
	for i, row := range rows {
		if err := json.Unmarshal(row.Data, &values[i]); err != nil {
			return nil, fmt.Errorf("row %d is %w: %w", row.Seq, ErrDamaged, err)
		}
	}
	return values, nil
}

// Incident holds all that is kept apart from the journal, so that no trouble with it can stop a command.
// Every write is on the disk when it returns.
type Incident struct {
	db   *bolt.DB
	path string
}

// OpenIncident opens incident.db in dir, creating it if need be, and locks it.
func OpenIncident(dir string) (*Incident, error) { return openIncident(dir, false) }

// ReadIncident opens an existing file for reading.
func ReadIncident(dir string) (*Incident, error) { return openIncident(dir, true) }

func openIncident(dir string, readOnly bool) (*Incident, error) {
	var buckets []string
	for _, table := range []Table{Records, Alarms, Tracks, Turns, Usage, MQTTOutbox, WebhookOutbox} {
		buckets = append(buckets, string(table))
	}
	path := filepath.Join(dir, IncidentFile)
	db, err := layout{[][]string{buckets}}.open(path, readOnly)
	if err != nil {
		return nil, err
	}
	return &Incident{db, path}, nil
}

// Close releases the file.
func (i *Incident) Close() error { return i.db.Close() }

func (i *Incident) use(table Table, transact func(func(*bolt.Tx) error) error, use func(*bolt.Bucket) error) error {
	return guarded(i.path, func() error {
		return transact(func(tx *bolt.Tx) error {
			bucket := tx.Bucket([]byte(table))
			if bucket == nil {
				return fmt.Errorf("%s has no table %q", i.path, table)
			}
			return use(bucket)
		})
	})
}

// Append adds values as JSON in one transaction: all of them, or none.
func (i *Incident) Append(table Table, at time.Time, values ...any) error {
	return i.use(table, i.db.Update, func(bucket *bolt.Bucket) (err error) {
		for _, value := range values {
			row := Row{Time: at}
			if row.Seq, err = bucket.NextSequence(); err != nil {
				return err
			}
			if row.Data, err = json.Marshal(value); err != nil {
				return err
			}
			encoded, err := json.Marshal(row)
			if err != nil {
				return err
			}
			if err := bucket.Put(seqKey(row.Seq), encoded); err != nil {
				return err
			}
		}
		return nil
	})
}

// After returns up to limit rows that follow a sequence number, in order.
func (i *Incident) After(table Table, seq uint64, limit int) (rows []Row, err error) {
	err = i.use(table, i.db.View, func(bucket *bolt.Bucket) error {
		cursor := bucket.Cursor()
		for key, value := cursor.Seek(seqKey(seq + 1)); key != nil && len(rows) < limit; key, value = cursor.Next() {
			var row Row
			if err := json.Unmarshal(bytes.Clone(value), &row); err != nil {
				return damaged(i.path, err)
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

// Trim removes the oldest rows for as long as they are unwanted, and returns how many it removed.
// The test is also told how many rows are newer than the one in question.
func (i *Incident) Trim(table Table, unwanted func(row Row, newer int) bool) (removed int, err error) {
	var keys [][]byte
	err = i.use(table, i.db.View, func(bucket *bolt.Bucket) error {
		cursor := bucket.Cursor()
		for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
			var row Row
			if json.Unmarshal(value, &row) == nil && !unwanted(row, int(bucket.Sequence()-binary.BigEndian.Uint64(key))) {
				break
			}
			keys = append(keys, bytes.Clone(key))
		}
		return nil
	})
	if err != nil || len(keys) == 0 {
		return 0, err
	}
	return len(keys), i.use(table, i.db.Update, func(bucket *bolt.Bucket) error {
		for _, key := range keys {
			if err := bucket.Delete(key); err != nil {
				return err
			}
		}
		return nil
	})
}

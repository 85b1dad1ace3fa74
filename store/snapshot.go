package store

import (
	"io"

	bolt "go.etcd.io/bbolt"
)

// The files' names in their folder.
const (
	JournalFile  = "voiced.db"
	IncidentFile = "incident.db"
	CacheFile    = "cache.db"
)

// Snapshot writes the whole journal as it is at one moment. A write that must grow the file waits for it, so w should be quick.
func (j *Journal) Snapshot(w io.Writer) error { return snapshot(j.db, w) }

// Snapshot is like the journal's.
func (i *Incident) Snapshot(w io.Writer) error { return snapshot(i.db, w) }

func snapshot(db *bolt.DB, w io.Writer) error {
	return guarded(db.Path(), func() error {
		return db.View(func(tx *bolt.Tx) error {
			_, err := tx.WriteTo(w)
			return err
		})
	})
}

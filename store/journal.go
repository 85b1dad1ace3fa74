package store

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	entriesBucket   = "journal"   // sequence number → Entry as JSON
	commandsBucket  = "commands"  // command id → sequence number
	unsettledBucket = "unsettled" // sequence number → nothing, for commands whose outcome is open or unknown
	currentBucket   = "current"   // an entry's Key → the sequence number of the latest with that key
)

// The types of entry.
const (
	CommandEntry = "command"
	RefusalEntry = "refusal"
	// ProposalEntry is a proposal that ended unconfirmed.
	ProposalEntry = "proposal"
	SiteEntry     = "site"
	// SearchEntry is how far a search has got.
	SearchEntry = "search"
)

func journalLayout() layout {
	return layout{[][]string{{entriesBucket, commandsBucket, unsettledBucket}, {currentBucket}}}
}

// Status is how far a command got.
type Status string

// The statuses of a command.
const (
	Sent      Status = "sent"
	Accepted  Status = "accepted"
	Rejected  Status = "rejected"
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	Unknown   Status = "unknown"
)

// Settled reports whether nothing more is expected of a command.
func (s Status) Settled() bool { return s != Sent && s != Accepted && s != Unknown }

// Entry is one line of the journal. Seq gives the order, because the box's clock may be wrong.
type Entry struct {
	Seq  uint64    `json:"seq"`
	Time time.Time `json:"time"`
	Type string    `json:"type"`
	// Key is shared by entries of which only the latest is in force.
	Key      string `json:"key,omitempty"`
	ID       string `json:"id,omitempty"`
	Vehicle  string `json:"vehicle,omitempty"`
	Action   string `json:"action,omitempty"`
	Status   Status `json:"status,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Proposal string `json:"proposal,omitempty"`
	// Text is what the operator said.
	Text string `json:"text,omitempty"`
	// ConfirmedBy is "voice", "text" or "console".
	ConfirmedBy string          `json:"confirmed_by,omitempty"`
	Details     json.RawMessage `json:"details,omitempty"`
	History     []Change        `json:"history,omitempty"`
}

// Change is a status that a command reached after it was sent.
type Change struct {
	Time   time.Time `json:"time"`
	Status Status    `json:"status"`
	Reason string    `json:"reason,omitempty"`
}

// Journal is the record of commands. Every write is on the disk when it returns.
type Journal struct {
	db   *bolt.DB
	path string
}

// OpenJournal opens voiced.db in dir, creating it if need be, and locks it.
func OpenJournal(dir string) (*Journal, error) { return openJournal(dir, false) }

// ReadJournal opens an existing journal for reading.
func ReadJournal(dir string) (*Journal, error) { return openJournal(dir, true) }

func openJournal(dir string, readOnly bool) (*Journal, error) {
	path := filepath.Join(dir, JournalFile)
	db, err := journalLayout().open(path, readOnly)
	if err != nil {
		return nil, err
	}
	return &Journal{db, path}, nil
}

// Close releases the file.
func (j *Journal) Close() error { return j.db.Close() }

func (j *Journal) update(write func(*bolt.Tx) error) error {
	return guarded(j.path, func() error { return j.db.Update(write) })
}

func (j *Journal) view(read func(*bolt.Tx) error) error {
	return guarded(j.path, func() error { return j.db.View(read) })
}

func seqKey(seq uint64) []byte { return binary.BigEndian.AppendUint64(nil, seq) }

// Append adds an entry, and numbers it.
func (j *Journal) Append(entry Entry) error {
	return j.update(func(tx *bolt.Tx) (err error) {
		if entry.Seq, err = tx.Bucket([]byte(entriesBucket)).NextSequence(); err != nil {
			return err
		}
		if entry.Type == CommandEntry {
			if err := tx.Bucket([]byte(commandsBucket)).Put([]byte(entry.ID), seqKey(entry.Seq)); err != nil {
				return err
			}
		}
		if entry.Key != "" {
			if err := tx.Bucket([]byte(currentBucket)).Put([]byte(entry.Key), seqKey(entry.Seq)); err != nil {
				return err
			}
		}
		return put(tx, entry)
	})
}

// Advance gives a command a new status, and keeps the old ones in its history.
func (j *Journal) Advance(id string, change Change) error {
	return j.update(func(tx *bolt.Tx) error {
		key := tx.Bucket([]byte(commandsBucket)).Get([]byte(id))
		if key == nil {
			return fmt.Errorf("the journal has no command %s", id)
		}
		entry, err := j.decode(tx.Bucket([]byte(entriesBucket)).Get(key))
		if err != nil {
			return err
		}
		entry.Status, entry.Reason, entry.History = change.Status, change.Reason, append(entry.History, change)
		return put(tx, entry)
	})
}

func put(tx *bolt.Tx, entry Entry) error {
	value, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	key, unsettled := seqKey(entry.Seq), tx.Bucket([]byte(unsettledBucket))
	if entry.Type == CommandEntry && !entry.Status.Settled() {
		err = unsettled.Put(key, nil)
	} else {
		err = unsettled.Delete(key)
	}
	if err != nil {
		return err
	}
	return tx.Bucket([]byte(entriesBucket)).Put(key, value)
}

func (j *Journal) decode(value []byte) (entry Entry, err error) {
	if err := json.Unmarshal(value, &entry); err != nil {
		return entry, damaged(j.path, err)
	}
	return entry, nil
}

// After returns up to limit entries that follow a sequence number, in order.
// Reading in pages keeps a slow reader from holding up writes.
func (j *Journal) After(seq uint64, limit int) (entries []Entry, err error) {
	err = j.view(func(tx *bolt.Tx) error {
		cursor := tx.Bucket([]byte(entriesBucket)).Cursor()
		for key, value := cursor.Seek(seqKey(seq + 1)); key != nil && len(entries) < limit; key, value = cursor.Next() {
			entry, err := j.decode(value)
			if err != nil {
				return err
			}
			entries = append(entries, entry)
		}
		return nil
	})
	return entries, err
}

// Last returns up to count of the latest entries, in order.
func (j *Journal) Last(count int) ([]Entry, error) {
	var latest uint64
	if err := j.view(func(tx *bolt.Tx) error { latest = tx.Bucket([]byte(entriesBucket)).Sequence(); return nil }); err != nil {
		return nil, err
	}
	return j.After(latest-min(latest, uint64(count)), count)
}

// Current returns the latest entry with each Key, in order.
func (j *Journal) Current() (entries []Entry, err error) {
	err = j.view(func(tx *bolt.Tx) error {
		current := tx.Bucket([]byte(currentBucket))
		if current == nil { // format 1, opened only to be read
			return nil
		}
		return current.ForEach(func(_, key []byte) error {
			entry, err := j.decode(tx.Bucket([]byte(entriesBucket)).Get(key))
			entries = append(entries, entry)
			return err
		})
	})
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return entries, err
}

// Unsettled returns the commands that are sent, accepted or unknown, in order.
func (j *Journal) Unsettled() (entries []Entry, err error) {
	err = j.view(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(unsettledBucket)).ForEach(func(key, _ []byte) error {
			entry, err := j.decode(tx.Bucket([]byte(entriesBucket)).Get(key))
			entries = append(entries, entry)
			return err
		})
	})
	return entries, err
}

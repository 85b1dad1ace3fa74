// Package store keeps voiced's data in bbolt files: the journal in one, the incident's records in another, and caches in a third.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"voiced/internal/atomicfile"
)

// A file that cannot be opened gives one of these, and is left as it was.
var (
	ErrLocked  = errors.New("in use by another process")
	ErrDamaged = errors.New("damaged")
)

const (
	lockWait   = 500 * time.Millisecond
	metaBucket = "meta"
	formatKey  = "format"
)

// layout is what a kind of file holds.
type layout struct {
	// additions lists the buckets that each format added, from format 1 on. Nothing else has changed between formats.
	additions [][]string
}

func (l layout) format() int { return len(l.additions) }

// bringUpToDate adds what a new file, or one of an older format, lacks.
func (l layout) bringUpToDate(tx *bolt.Tx) error {
	for _, name := range append(slices.Concat(l.additions...), metaBucket) {
		if _, err := tx.CreateBucketIfNotExists([]byte(name)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte(strconv.Itoa(l.format())))
}

func (l layout) open(path string, readOnly bool) (*bolt.DB, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !readOnly:
		if err := l.create(path); err != nil {
			return nil, fmt.Errorf("create %s: %w", path, err)
		}
	case err != nil:
		return nil, err
	case info.Size() == 0: // bbolt would take it for a new file
		return nil, damaged(path, errors.New("it is empty"))
	}
	// Reading first means that nothing is written to a file that proves damaged.
	db, err := openBolt(path, true)
	if err != nil {
		return nil, err
	}
	var format int
	err = guarded(path, func() error {
		return db.View(func(tx *bolt.Tx) (err error) {
			format, err = l.check(tx)
			return err
		})
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if readOnly {
		return db, nil
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	if db, err = openBolt(path, false); err != nil || format == l.format() {
		return db, err
	}
	if err := guarded(path, func() error { return db.Update(l.bringUpToDate) }); err != nil {
		return nil, errors.Join(fmt.Errorf("bring %s to format %d: %w", path, l.format(), err), db.Close())
	}
	return db, nil
}

func openBolt(path string, readOnly bool) (db *bolt.DB, err error) {
	err = guarded(path, func() error {
		db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait, ReadOnly: readOnly})
		var pathErr *fs.PathError
		switch {
		case errors.Is(err, bolterrors.ErrTimeout):
			return fmt.Errorf("%s is %w; is voiced already running?", path, ErrLocked)
		case err != nil && !errors.As(err, &pathErr):
			return damaged(path, err)
		}
		return err
	})
	return db, err
}

// create builds the file under another name, because bbolt's first write is not safe against a power cut.
func (l layout) create(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := draft.Close(); err != nil {
		return err
	}
	db, err := bolt.Open(draft.Name(), 0o600, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Update(l.bringUpToDate), db.Close()); err != nil {
		return err
	}
	// A link never replaces a file that another process has just made. FAT has no links.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		if err := os.Rename(draft.Name(), path); err != nil {
			return err
		}
	}
	return atomicfile.SyncDir(dir)
}

func (l layout) check(tx *bolt.Tx) (format int, err error) {
	path := tx.DB().Path()
	if info, err := os.Stat(path); err != nil || info.Size() < tx.Size() {
		return 0, damaged(path, errors.New("it is truncated"))
	}
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return 0, damaged(path, errors.New("it has no format version"))
	}
	written := string(meta.Get([]byte(formatKey)))
	if format, _ = strconv.Atoi(written); format < 1 || format > l.format() {
		return 0, fmt.Errorf("%s has format %q and this voiced reads up to format %d; use the voiced that wrote it, or a newer one", path, written, l.format())
	}
	for _, name := range slices.Concat(l.additions[:format]...) {
		bucket := tx.Bucket([]byte(name))
		if bucket == nil {
			return 0, damaged(path, fmt.Errorf("it has no %s", name))
		}
		// Walking the keys visits every page. tx.Check would panic in a goroutine beyond reach.
		if err := bucket.ForEach(func(_, _ []byte) error { return nil }); err != nil {
			return 0, err
		}
	}
	return format, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is %w (%w); it was left untouched, so restore a copy or move it away", path, ErrDamaged, cause)
}

// guarded turns the panics and memory faults with which bbolt meets a bad page into errors.
func guarded(path string, use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(path, fmt.Errorf("%v", cause))
		}
	}()
	return use()
}

package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
)

const cacheBucket = "cache"

// Cache holds what can be made again, such as synthesised phrases. Deleting its file loses nothing.
type Cache struct {
	db   *bolt.DB
	path string
}

// OpenCache opens cache.db in dir. A damaged one is renamed to cache.db.damaged and begun afresh.
func OpenCache(dir string) (*Cache, error) {
	path, layout := filepath.Join(dir, CacheFile), cacheLayout()
	db, err := layout.open(path, false)
	if errors.Is(err, ErrDamaged) && os.Rename(path, path+".damaged") == nil {
		db, err = layout.open(path, false)
	}
	if err != nil {
		return nil, err
	}
	return &Cache{db, path}, nil
}

// ReadCache opens an existing cache for reading, which several processes may do at once.
func ReadCache(dir string) (*Cache, error) {
	path := filepath.Join(dir, CacheFile)
	db, err := cacheLayout().open(path, true)
	if err != nil {
		return nil, err
	}
	return &Cache{db, path}, nil
}

func cacheLayout() layout { return layout{[][]string{{cacheBucket}}} }

// Get returns a value, or nil if there is none or it cannot be read.
func (c *Cache) Get(key string) (value []byte) {
	_ = guarded(c.path, func() error {
		return c.db.View(func(tx *bolt.Tx) error {
			value = bytes.Clone(tx.Bucket([]byte(cacheBucket)).Get([]byte(key)))
			// Otherwise the whole file comes to count as the daemon's memory. The kernel still has the pages.
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, c.db.Info().Data, uintptr(tx.Size()), unix.MADV_DONTNEED)
			return nil
		})
	})
	return value
}

// Put stores a value.
func (c *Cache) Put(key string, value []byte) error {
	return guarded(c.path, func() error {
		return c.db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(cacheBucket)).Put([]byte(key), value) })
	})
}

// Close releases the file.
func (c *Cache) Close() error { return c.db.Close() }

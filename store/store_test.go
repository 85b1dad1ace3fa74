package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"voiced/internal/testenv"
)

func filledJournal(t *testing.T, commands int) (dir string) {
	dir = filepath.Join(t.TempDir(), "new", "data")
	j := testenv.Must(OpenJournal(dir))(t)
	for i := range commands {
		testenv.Check(t, j.Append(Entry{Type: "command", ID: fmt.Sprint("c", i), Status: Sent, Text: strings.Repeat("飞", 100)}))
	}
	testenv.Check(t, j.Close())
	return dir
}

func TestJournalKeepsOrderStatusAndHistory(t *testing.T) {
	dir := filledJournal(t, 3)
	j := testenv.Must(OpenJournal(dir))(t)
	testenv.Check(t, j.Append(Entry{Type: "refusal"}))
	testenv.Check(t, errors.Join(j.Advance("c0", Change{Status: Accepted}), j.Advance("c0", Change{Status: Done}), j.Advance("c2", Change{Status: Unknown})))
	testenv.WantError(t, j.Advance("other", Change{Status: Done}), "no command other")
	testenv.Check(t, j.Close())

	j = testenv.Must(ReadJournal(dir))(t)
	defer func() { testenv.Check(t, j.Close()) }()
	all, page, open := testenv.Must(j.After(0, 10))(t), testenv.Must(j.After(1, 2))(t), testenv.Must(j.Unsettled())(t)
	if len(all) != 4 || all[0].Status != Done || len(all[0].History) != 2 || all[3].Seq != 4 {
		t.Errorf("entries %+v", all)
	}
	if len(page) != 2 || page[0].ID != "c1" || len(open) != 2 || open[0].ID != "c1" || open[1].Status != Unknown {
		t.Errorf("page %+v\nunsettled %+v", page, open)
	}
	if files := testenv.Must(os.ReadDir(dir))(t); len(files) != 1 {
		t.Errorf("left %v", files)
	}
}

func TestLockedJournalIsReported(t *testing.T) {
	dir := filledJournal(t, 0)
	j := testenv.Must(OpenJournal(dir))(t)
	defer func() { testenv.Check(t, j.Close()) }()
	for _, open := range []func(string) (*Journal, error){OpenJournal, ReadJournal} {
		if _, err := open(dir); !errors.Is(err, ErrLocked) {
			t.Errorf("got %v", err)
		}
	}
}

func TestDamagedJournalIsReportedAndLeftAlone(t *testing.T) {
	good := testenv.Must(os.ReadFile(filepath.Join(filledJournal(t, 60), "voiced.db")))(t)
	noise := make([]byte, len(good))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	headers := 2 * os.Getpagesize()
	for name, content := range map[string][]byte{
		"empty": {}, "text": []byte("not a database"), "noise": noise, "truncated": good[:2*headers],
		"pages zeroed":    append(bytes.Clone(good[:headers]), make([]byte, len(good)-headers)...),
		"pages scrambled": append(bytes.Clone(good[:headers]), noise[headers:]...),
	} {
		path := testenv.WriteFile(t, t.TempDir(), "voiced.db", string(content))
		if _, err := OpenJournal(filepath.Dir(path)); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
		if !bytes.Equal(testenv.Must(os.ReadFile(path))(t), content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := filledJournal(t, 1)
	db := testenv.Must(bolt.Open(filepath.Join(dir, "voiced.db"), 0o600, nil))(t)
	testenv.Check(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte(formatKey), []byte("99")) }))
	testenv.Check(t, db.Close())
	_, err := OpenJournal(dir)
	testenv.WantError(t, err, `format "99"`, "newer")
}

func TestDamagedCacheIsSetAside(t *testing.T) {
	dir := t.TempDir()
	path := testenv.WriteFile(t, dir, "cache.db", "not a database")
	c := testenv.Must(OpenCache(dir))(t)
	defer func() { testenv.Check(t, c.Close()) }()
	testenv.Check(t, c.Put("key", []byte("value")))
	if string(c.Get("key")) != "value" || c.Get("other") != nil || string(testenv.Must(os.ReadFile(path+".damaged"))(t)) != "not a database" {
		t.Error("the cache does not work, or the old file is gone")
	}
}

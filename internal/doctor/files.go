package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"voiced/internal/bundle"
	"voiced/internal/config"
	"voiced/internal/control"
	"voiced/internal/health"
	"voiced/internal/models"
	"voiced/store"
)

func (o observation) models(c *config.Config) Finding {
	const part, mend = "models", "Run `voiced models pull`, or with no network `voiced models import FILE`. Then restart the daemon."
	folder, err := models.Locate(c.ModelsDir)
	if err != nil {
		return Finding{part, Fail, err.Error(), ""}
	}
	hears, speaks := c.Audio.Input != config.None, c.Audio.Output != config.None
	needed := map[string]bool{models.SileroVAD: hears, c.Recogniser.Model: hears, models.Kokoro: speaks, models.KokoroVoices: speaks}
	verdict, faults := OK, []string(nil)
	for _, m := range models.Catalog() {
		if !needed[m.Name] && m.Name != models.BGESmallZh && (!hears || !slices.Contains(c.Recognisers(), m.Name)) {
			continue
		}
		switch err := bundle.Verify(folder, m); {
		case errors.Is(err, models.ErrMissing):
			faults = append(faults, m.Name+" is missing")
		case err != nil:
			faults = append(faults, m.Name+" is damaged or unreadable")
		default:
			continue
		}
		if verdict != Fail {
			verdict = map[bool]Verdict{true: Fail, false: Warn}[needed[m.Name]]
		}
	}
	switch {
	case verdict != Fail && o.faults[health.Recogniser] != nil:
		return Finding{part, Fail, "the daemon started without a recogniser", "Restart it."}
	case verdict != OK:
		return Finding{part, verdict, strings.Join(faults, ", ") + " in " + string(folder), mend}
	}
	return Finding{part, OK, "intact in " + string(folder), ""}
}

func (o observation) store(c *config.Config) Finding {
	const part = "store"
	err := o.faults[health.Storage]
	if !o.byDaemon {
		err = errors.Join(opens(store.ReadJournal(c.DataDir)), opens(store.ReadIncident(c.DataDir)))
		if writeErr := unix.Access(nearestExisting(c.DataDir), unix.W_OK); err == nil && writeErr != nil {
			return Finding{part, Fail, fmt.Sprintf("%s cannot be written: %v", c.DataDir, writeErr), "Run this as the daemon's user, or choose another data_dir."}
		}
	}
	if err != nil {
		return Finding{part, Fail, err.Error(), "Free some space if the disk is full. Replace a damaged file with one from `voiced backup`, or move it away."}
	}
	return Finding{part, OK, "usable in " + c.DataDir, ""}
}

// opens passes a file that is still to be made.
func opens[File interface{ Close() error }](file File, err error) error {
	if err == nil {
		return file.Close()
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func nearestExisting(dir string) string {
	for _, err := os.Stat(dir); err != nil && filepath.Dir(dir) != dir; _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

func disk(dataDir string) Finding {
	free, err := health.FreeBytes(nearestExisting(dataDir))
	found := fmt.Sprintf("%.0f MB free", free/1e6)
	switch {
	case err != nil:
		return Finding{"disk", Warn, err.Error(), "Keep data_dir on a local disk."}
	case free < health.LowDiskBytes:
		return Finding{"disk", Fail, found, "Delete data_dir/audio, or back up the store and begin a new data_dir. A full disk refuses every command but return, land and hold."}
	}
	return Finding{"disk", OK, found, ""}
}

// clock looks for signs that the time is wrong. A box with no battery for its clock wakes in the past.
func clock(ctx context.Context, dataDir string, now time.Time) Finding {
	const part, mend = "clock", "Set it with `timedatectl set-time`, and fit a clock battery. Commanding does not need it, but the journal's times and TLS do."
	found := now.Format("2006-01-02 15:04 MST")
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if built, err := time.Parse(time.RFC3339, setting.Value); setting.Key == "vcs.time" && err == nil && now.Before(built) {
				return Finding{part, Fail, found + " is before this voiced was written", mend}
			}
		}
	}
	var last store.Entry
	for entry, err := range (control.Client{DataDir: dataDir}).Journal(ctx) {
		if err == nil {
			last = entry
		}
	}
	if last.Time.After(now.Add(time.Minute)) {
		return Finding{part, Fail, found + " is before the journal's last entry", mend}
	}
	if state, err := unix.Adjtimex(&unix.Timex{}); err != nil || state == unix.TIME_ERROR {
		return Finding{part, Warn, found + ", not synchronised", "Compare it with a phone. If it is wrong: " + mend}
	}
	return Finding{part, OK, found + ", synchronised", ""}
}

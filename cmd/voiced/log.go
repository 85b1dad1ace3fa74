package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"voiced/internal/control"
	"voiced/internal/handler"
	"voiced/store"
)

func logCommand() *cobra.Command {
	command := &cobra.Command{Use: "log", Short: "Print the journal, whether or not the daemon runs", Args: cobra.NoArgs}
	path, asJSON := configFlag(command), jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		dataDir, err := daemonDir(*path)
		if err != nil {
			return err
		}
		for after := uint64(0); ; {
			entries, err := journalPage(command.Context(), dataDir, after)
			if err != nil || len(entries) == 0 {
				return err
			}
			for _, entry := range entries {
				if err := printEntry(entry, *asJSON); err != nil {
					return err
				}
				after = entry.Seq
			}
		}
	}
	return command
}

// journalPage asks the daemon, which locks the file while it runs. Otherwise it holds the file
// only for the one page, so that a log left open in a pager cannot keep the daemon from starting.
func journalPage(ctx context.Context, dataDir string, after uint64) (entries []store.Entry, err error) {
	const tries = 10 // a daemon takes the lock before it opens its socket
	for range tries {
		if entries, err = (control.Client{DataDir: dataDir}).Journal(ctx, after); !errors.Is(err, control.ErrNotRunning) {
			return entries, err
		}
		if entries, err = readPage(dataDir, after); !errors.Is(err, store.ErrLocked) {
			break
		}
	}
	return entries, err
}

func readPage(dataDir string, after uint64) ([]store.Entry, error) {
	journal, err := store.ReadJournal(dataDir)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "voiced: there is no journal yet in", dataDir)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = journal.Close() }()
	entries, err := journal.After(after, 100*control.PageSize)
	for i := range entries {
		if !entries[i].Status.Settled() { // nothing is following it any more
			entries[i].Status = store.Unknown
		}
	}
	return entries, err
}

func printEntry(e store.Entry, asJSON bool) error {
	if asJSON {
		return printJSON(os.Stdout, e)
	}
	fields := strings.Fields(strings.Join([]string{e.Vehicle, e.Action, string(e.Status), e.Reason, e.Text}, " "))
	_, err := fmt.Printf("%5d  %s  %-8s  %s\n", e.Seq, e.Time.Local().Format(time.DateTime), e.Type, handler.Printable(strings.Join(fields, "  ")))
	return err
}

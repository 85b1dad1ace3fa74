package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"voiced/internal/alarm"
	"voiced/internal/atomicfile"
	"voiced/internal/control"
	"voiced/internal/ledger"
	"voiced/internal/report"
	"voiced/internal/site"
	"voiced/internal/track"
	"voiced/store"
)

func reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report",
		Short: "Write the after-action report, whether or not the daemon runs",
		Long: "Write the after-action report in Chinese and local time. A file's extension chooses its form:\n" +
			".html for the whole report, .csv for the timeline as a spreadsheet, .kml for the tracks and finds.",
		Example: "  voiced report --out report.html --out report.csv --out tracks.kml",
		Args:    cobra.NoArgs,
	}
	path := configFlag(command)
	outs := command.Flags().StringArray("out", []string{"report.html"}, "a `FILE` to write; give it once for each")
	command.RunE = func(command *cobra.Command, _ []string) error {
		writers := map[string]func(*report.Report, io.Writer) error{".html": (*report.Report).HTML, ".csv": (*report.Report).CSV, ".kml": (*report.Report).KML}
		writerFor := func(out string) func(*report.Report, io.Writer) error {
			return writers[strings.ToLower(filepath.Ext(out))]
		}
		if i := slices.IndexFunc(*outs, func(out string) bool { return writerFor(out) == nil }); i >= 0 {
			return fmt.Errorf("--out %s: the name must end in .html, .csv or .kml", (*outs)[i])
		}
		r, err := loadReport(command.Context(), *path)
		if err != nil {
			return err
		}
		for _, out := range *outs {
			if err := refuseToReplaceData(out); err != nil {
				return err
			}
			if err := atomicfile.Write(out, func(w io.Writer) error { return writerFor(out)(r, w) }); err != nil {
				return err
			}
			fmt.Println("Wrote", out)
		}
		return nil
	}
	return command
}

// refuseToReplaceData lets a report replace an earlier one, but not a file such as the site's places.csv.
func refuseToReplaceData(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to lose, and writing will say what else is wrong
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	if len(start) > 0 && !report.Began(string(start)) {
		return fmt.Errorf("%s exists and is not a report; choose another --out", path)
	}
	return nil
}

// loadReport goes on without the site or the incident's file, and says so, since the rest may be all that is left.
func loadReport(ctx context.Context, configPath string) (*report.Report, error) {
	c, s, err := loadAll(configPath)
	if c == nil {
		return nil, err
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "voiced: warning:", err)
	}
	if s == nil {
		s = &site.Site{}
	}
	client, sources := control.Client{DataDir: c.DataDir}, report.Sources{Site: s}
	for entry, err := range client.Journal(ctx) {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no journal yet in %s", c.DataDir)
		}
		if err != nil {
			return nil, err
		}
		sources.Journal = append(sources.Journal, entry)
	}
	if err := loadIncident(ctx, client, &sources); err != nil {
		fmt.Fprintln(os.Stderr, "voiced: warning: the report lacks records, alarms or tracks:", err)
		sources.Incomplete = true
	}
	return report.New(sources, time.Now()), nil
}

func loadIncident(ctx context.Context, client control.Client, sources *report.Sources) (err error) {
	if sources.Records, err = readTable[ledger.Entry](ctx, client, store.Records); err != nil {
		return err
	}
	batches, err := readTable[[]track.Fix](ctx, client, store.Tracks)
	if sources.Fixes = slices.Concat(batches...); err != nil {
		return err
	}
	rows, err := client.Rows(ctx, store.Alarms)
	if err != nil {
		return err
	}
	alarms, err := store.Decode[alarm.Alarm](rows)
	for i, a := range alarms {
		sources.Alarms = append(sources.Alarms, report.Alarm{Alarm: a, Time: rows[i].Time})
	}
	return err
}

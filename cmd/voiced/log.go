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
	turns := command.Flags().Bool("turns", false, "print the remembered conversation instead")
	command.RunE = func(command *cobra.Command, _ []string) error {
		dataDir, err := daemonDir(*path)
		if err != nil {
			return err
		}
		client := control.Client{DataDir: dataDir}
		if *turns {
			return printTurns(command.Context(), client, *asJSON)
		}
		for entry, err := range client.Journal(command.Context()) {
			if errors.Is(err, fs.ErrNotExist) {
				fmt.Fprintln(os.Stderr, "voiced: there is no journal yet in", dataDir)
				return nil
			}
			if err == nil {
				err = printEntry(entry, *asJSON)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return command
}

func printEntry(e store.Entry, asJSON bool) error {
	if asJSON {
		return printJSON(os.Stdout, e)
	}
	fields := strings.Fields(strings.Join([]string{e.Vehicle, e.Action, e.Key, string(e.Status), e.Reason, e.Text}, " "))
	_, err := fmt.Printf("%5d  %s  %-8s  %s\n", e.Seq, e.Time.Local().Format(time.DateTime), e.Type, handler.Printable(strings.Join(fields, "  ")))
	return err
}

func printTurns(ctx context.Context, client control.Client, asJSON bool) error {
	rows, err := client.Rows(ctx, store.Turns)
	if err != nil {
		return err
	}
	turns, err := store.Decode[handler.Turn](rows)
	for i := 0; i < len(turns) && err == nil; i++ {
		if asJSON {
			err = printJSON(os.Stdout, struct {
				Time time.Time `json:"time"`
				handler.Turn
			}{rows[i].Time, turns[i]})
		} else {
			_, err = fmt.Println(rows[i].Time.Local().Format(time.DateTime), handler.Printable(turns[i].Heard+" → "+turns[i].Reply))
		}
	}
	return err
}

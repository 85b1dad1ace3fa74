package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"voiced/internal/control"
)

func backupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup DIR",
		Short: "Copy the journal and the records, even while the daemon runs",
		Long:  "Copy the journal and the records into DIR, and check that they open.\nTo restore them, stop the daemon and put them in its data_dir.",
		Args:  cobra.ExactArgs(1),
	}
	path := configFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		dir, err := daemonDir(*path)
		if err == nil {
			err = control.Client{DataDir: dir}.Backup(command.Context(), args[0])
		}
		if err == nil {
			fmt.Printf("Copied %s to %s.\n", dir, args[0])
		}
		return err
	}
	return command
}

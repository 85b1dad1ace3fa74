package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/control"
)

func consoleCommand() *cobra.Command {
	command := &cobra.Command{Use: "console", Short: "Print the address of the running daemon's console, with its secret", Args: cobra.NoArgs}
	path := configFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		dir, err := daemonDir(*path)
		if err != nil {
			return err
		}
		status, err := control.Client{DataDir: dir}.Status(command.Context())
		if err != nil {
			return err
		}
		if len(status.Console) == 0 {
			return errors.New("the daemon has no console: console.listen is none, or its log says why")
		}
		_, err = fmt.Println(strings.Join(status.Console, "\n"))
		return err
	}
	return command
}

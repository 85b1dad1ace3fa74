package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/starter"
)

func initCommand() *cobra.Command {
	command := &cobra.Command{Use: "init [DIR]", Short: "Write a commented configuration and site", Args: cobra.MaximumNArgs(1)}
	installed := command.Flags().Bool("installed", false, "keep data and models under /var/lib, as the service does")
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir := append(args, ".")[0]
		written, err := starter.Write(dir, *installed)
		if err == nil {
			fmt.Printf("Wrote %s.\nList your vehicles in site.yaml, and run: voiced doctor --config %s\n", strings.Join(written, ", "), filepath.Join(dir, "voiced.yaml"))
		}
		return err
	}
	return command
}

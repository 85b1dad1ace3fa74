// Command voiced lets a rescue team command drones and robots by speaking Mandarin, offline.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the Makefile.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	err := rootCommand().ExecuteContext(ctx)
	if stop(); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "voiced:", line)
		}
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "voiced",
		Short:         "Command drones and robots by speaking Mandarin, offline",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(runCommand(), demoCommand(), sayCommand(), parseCommand(), hearCommand(), checkCommand(), logCommand(), modelsCommand(), simCommand(),
		evalCommand(), fitCommand(), reportCommand(), analyticsCommand(), initCommand(), devicesCommand(), doctorCommand(), consoleCommand(), backupCommand())
	for _, command := range root.Commands() {
		command.Version = root.Version
	}
	root.SetVersionTemplate("voiced {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

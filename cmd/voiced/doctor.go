package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"voiced/internal/doctor"
	"voiced/internal/handler"
)

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the whole box, and say how to mend what is wrong",
		Long: "Check the microphone, speaker, key, models, brokers, vehicles, store, disk and clock. It sends no command.\n" +
			"If the daemon is running, its own view of them is used. Exit 1 if anything fails.",
		Args: cobra.NoArgs,
	}
	path, asJSON := configFlag(command), jsonFlag(command)
	length := command.Flags().Duration("listen", 5*time.Second, "how long to listen to the microphone, the key and the vehicles")
	command.RunE = func(command *cobra.Command, _ []string) error {
		c, s, err := loadAll(*path)
		if err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Listening for %v. Hold the talk key and count aloud to five.\n", *length)
		failures := 0
		for _, f := range doctor.Examine(command.Context(), c, s, *length) {
			if f.Verdict == doctor.Fail {
				failures++
			}
			if *asJSON {
				_ = printJSON(os.Stdout, f)
				continue
			}
			fmt.Printf("%-4s  %-10s  %s\n", f.Verdict, f.Part, handler.Printable(strings.ReplaceAll(f.Found, "\n", "; ")))
			if f.Mend != "" {
				fmt.Printf("%18s%s\n", "→ ", f.Mend)
			}
		}
		if failures > 0 {
			return fmt.Errorf("%d of the checks failed", failures)
		}
		return command.Context().Err()
	}
	return command
}

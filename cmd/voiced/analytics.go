package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/control"
	"voiced/internal/handler"
	"voiced/store"
)

const missesShown = 20

func analyticsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "analytics",
		Short:   "Show how utterances were routed, how long that took, and which were not understood",
		Example: "  voiced analytics --export missed.jsonl",
		Args:    cobra.NoArgs,
	}
	path, asJSON := configFlag(command), jsonFlag(command)
	export := command.Flags().String("export", "", "write the sentences not understood to a new `FILE`, to be labelled for voiced fit")
	command.RunE = func(command *cobra.Command, _ []string) error {
		dataDir, err := daemonDir(*path)
		if err != nil {
			return err
		}
		uses, err := readTable[handler.Use](command.Context(), control.Client{DataDir: dataDir}, store.Usage)
		if err != nil {
			return err
		}
		switch summary := handler.Summarise(uses); {
		case *export != "":
			return exportMisses(*export, summary.Missed)
		case *asJSON:
			return printJSON(os.Stdout, summary)
		default:
			return printSummary(summary)
		}
	}
	return command
}

// exportMisses never replaces a file, which may hold labels that someone has filled in.
func exportMisses(path string, misses []handler.Miss) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	for _, miss := range misses {
		err = errors.Join(err, printJSON(file, map[string]string{"text": miss.Text, "label": ""}))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	_, err = fmt.Printf("Wrote %d sentences to %s. Fill in their labels, and give it to voiced fit.\n", len(misses), path)
	return err
}

func printSummary(s handler.Summary) error {
	counts := func(of map[string]int) string {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(of)) {
			parts = append(parts, fmt.Sprint(name, " ", of[name]))
		}
		return strings.Join(parts, ", ")
	}
	lines := []string{fmt.Sprint("Turns:    ", s.Turns), "Routes:   " + counts(s.Routes), "Tiers:    " + counts(s.Tiers), "Outcomes: " + counts(s.Outcomes)}
	for _, form := range slices.Sorted(maps.Keys(s.Latency)) {
		lines = append(lines, fmt.Sprintf("Understanding %s: p50 %.1f ms, p99 %.1f ms", form, s.Latency[form].P50, s.Latency[form].P99))
	}
	lines = append(lines, fmt.Sprintf("Sentences not understood: %d", len(s.Missed)))
	for _, miss := range s.Missed[:min(len(s.Missed), missesShown)] {
		lines = append(lines, fmt.Sprintf("%5d  %s", miss.Count, handler.Printable(miss.Text)))
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}

package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"voiced/audio"
	"voiced/internal/eval"
	"voiced/internal/handler"
)

const longestNoise = 10 * time.Minute

func evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "eval DIR|FILE",
		Short: "Score labelled sentences or recordings, in noise if wanted",
		Long: "Score the cases in FILE, or in DIR/" + eval.LabelsFile + ", and list the misses. Each line is a JSON object with\n" +
			"\"text\", perhaps \"wav\", and \"want\": the part of `voiced parse --json` that must match.",
		Example: "  voiced eval --site site.yaml recordings --noise 'rotor/*.wav' --snr 24,12,6",
		Args:    cobra.ExactArgs(1),
	}
	var (
		options  = newOfflineOptions(command)
		patterns = command.Flags().StringArray("noise", nil, "a WAV file of noise, a folder of them, or a `PATTERN`")
		snrs     = command.Flags().Float64Slice("snr", nil, "signal-to-noise `RATIOS`, in dB, at which to mix it in")
		seed     = command.Flags().Uint64("seed", 1, "fixes which noise each case gets")
	)
	command.AddCommand(recordCommand())
	command.RunE = func(command *cobra.Command, args []string) error {
		cases, file, err := eval.Load(args[0])
		noises, noiseErr := readNoises(*patterns, *snrs)
		if err := errors.Join(err, noiseErr); err != nil {
			return err
		}
		understander, engines, err := options.open(command.Context(), slices.ContainsFunc(cases, func(c eval.Case) bool { return c.WAV != "" }))
		if err != nil {
			return err
		}
		defer engines.Close()
		results, err := eval.Run(command.Context(), understander, cases, file, eval.Options{Noises: noises, SNRsDB: *snrs, Seed: *seed})
		if err != nil {
			return err
		}
		if !*options.asJSON {
			return printResults(results)
		}
		for _, result := range results {
			err = errors.Join(err, printJSON(os.Stdout, result))
		}
		return err
	}
	return command
}

func readNoises(patterns []string, snrs []float64) (noises [][]float32, err error) {
	if (len(patterns) == 0) != (len(snrs) == 0) || slices.ContainsFunc(snrs, func(snr float64) bool { return !(math.Abs(snr) <= 100) }) {
		return nil, errors.New("give --noise and --snr together, with ratios from -100 to 100")
	}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if info, err := os.Stat(pattern); err == nil && info.IsDir() {
			paths, _ = filepath.Glob(filepath.Join(pattern, "*.[wW][aA][vV]"))
		} else if err == nil {
			paths = []string{pattern}
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("--noise %s names no WAV file", pattern)
		}
		for _, path := range paths {
			noise, err := audio.ReadWAVFile(path, longestNoise)
			if err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(noise, func(sample float32) bool { return sample != 0 }) {
				return nil, fmt.Errorf("%s is silent, so it cannot be mixed in at a ratio", path)
			}
			noises = append(noises, noise)
		}
	}
	return noises, nil
}

func printResults(results []eval.Result) error {
	for _, r := range results {
		for _, miss := range r.Misses {
			fmt.Println(handler.Printable(fmt.Sprintf("%s  %s  %s %s  ->  %s (%s)", r.Condition, miss.Verdict, miss.Case.WAV, miss.Case.Text, miss.Got.Text, miss.Got.Outcome)))
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(table, "\nCONDITION\tCASES\tRIGHT\tASKED AGAIN\tWRONG\tNEEDLESS HOLD\tMISREAD\n")
	for _, r := range results {
		_, _ = fmt.Fprintf(table, "%s\t%d", r.Condition, r.Total)
		for _, verdict := range []eval.Verdict{eval.Right, eval.AskedAgain, eval.Wrong, eval.NeedlessHold, eval.Misread} {
			_, _ = fmt.Fprintf(table, "\t%d (%.1f%%)", r.Counts[verdict], 100*float64(r.Counts[verdict])/float64(r.Total))
		}
		_, _ = fmt.Fprintln(table)
	}
	return table.Flush()
}

package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"voiced/internal/atomicfile"
	"voiced/internal/eval"
	"voiced/internal/handler"
	"voiced/internal/models"
	"voiced/internal/router"
	"voiced/internal/understand"
)

func fitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fit FILE",
		Short: "Refit the router with a team's labelled sentences",
		Long: "Refit the router, and score it on a held-out quarter of the sentences. Each line of FILE is a JSON object with\n" +
			"\"text\" and \"label\": robot_command, chitchat, none, or a kind of question such as battery.",
		Example: "  voiced fit --site site.yaml sentences.jsonl --out router.yaml",
		Args:    cobra.ExactArgs(1),
	}
	options := newOfflineOptions(command)
	out := command.Flags().String("out", "router.yaml", "the `FILE` to write, for the configuration's router.file")
	command.RunE = func(command *cobra.Command, args []string) error {
		c, s, err := options.load()
		if err != nil {
			return err
		}
		understander, err := understand.New(s, understand.NewEngines())
		if err != nil {
			return err
		}
		examples, err := readExamples(args[0], understander)
		if err != nil {
			return err
		}
		if _, err := os.Stat(*out); err == nil && (router.Settings{File: *out}).CheckFile() != nil {
			return fmt.Errorf("%s exists and is not a router's file; choose another --out", *out)
		}
		folder, err := models.Locate(c.ModelsDir)
		if err != nil {
			return err
		}
		embedder, err := understand.OpenEmbedder(folder)
		if err != nil {
			return err
		}
		defer embedder.Close()
		file, before, after, err := router.Fit(command.Context(), embedder, c.Router, examples)
		if err != nil {
			return err
		}
		data, err := yaml.Marshal(file)
		if err == nil {
			err = atomicfile.WriteBytes(*out, data)
		}
		if err != nil {
			return err
		}
		if *options.asJSON {
			return printJSON(os.Stdout, map[string]router.Score{"before": before, "after": after})
		}
		printFit(before, after, *out)
		return nil
	}
	return command
}

func readExamples(path string, understander *understand.Understander) (examples []router.Example, err error) {
	cases, file, err := eval.Load(path)
	unlabelled := 0
	for _, c := range cases {
		label := router.Label(c.RouterLabel())
		if label == "" {
			unlabelled++
		} else if problem := label.Check(); problem != nil {
			err = errors.Join(err, fmt.Errorf("%s: %s: %w", file, handler.Printable(c.Text), problem))
		} else {
			examples = append(examples, router.Example{Label: label, Text: understander.Outline(c.Text)})
		}
	}
	if unlabelled > 0 && err == nil {
		fmt.Fprintf(os.Stderr, "voiced: %d sentences have no label, and are left out\n", unlabelled)
	}
	return examples, err
}

func printFit(before, after router.Score, out string) {
	for _, miss := range after.Misses {
		fmt.Printf("missed: %s is %s, and went to %s %s\n", handler.Printable(miss.Text), miss.Label, miss.Got.Route, miss.Got.Kind)
	}
	fmt.Printf("On %d held-out sentences:\n", after.Right+after.Unsure+after.Wrong)
	fmt.Printf("  built in: %d right, %d unsure, %d wrong\n", before.Right, before.Unsure, before.Wrong)
	fmt.Printf("  refitted: %d right, %d unsure, %d wrong\n", after.Right, after.Unsure, after.Wrong)
	fmt.Printf("Wrote %s. To use it, set router.file in the configuration.\n", out)
}

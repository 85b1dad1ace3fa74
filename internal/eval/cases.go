package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"voiced/internal/atomicfile"
	"voiced/internal/textfile"
)

const (
	// LabelsFile lists the cases of a folder.
	LabelsFile  = "labels.jsonl"
	maxBytes    = 16 << 20
	maxProblems = 20
)

// Case is a sentence, perhaps with a recording of it.
type Case struct {
	Text string `json:"text"`
	// WAV is relative to the file that lists the case.
	WAV string `json:"wav,omitempty"`
	Tag string `json:"tag,omitempty"`
	// Want is the part of `voiced parse --json` that must match, or {"inert": true} for anything that does not act.
	// A recording without it must mean what its text means.
	Want map[string]any `json:"want,omitempty"`
	// Label is the router's, for `voiced fit`. Without it, one is taken from Want.
	Label string `json:"label,omitempty"`
}

// Load reads a file with one JSON case to a line, or the LabelsFile of a folder. It returns the file's path too.
func Load(path string) (cases []Case, file string, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, LabelsFile)
	}
	data, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, path, err
	}
	var problems []error
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 || len(problems) == maxProblems {
			continue
		}
		var c Case
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.DisallowUnknownFields()
		switch err := decoder.Decode(&c); {
		case err != nil:
			problems = append(problems, fmt.Errorf("%s:%d: %w", path, i+1, err))
		case decoder.More():
			problems = append(problems, fmt.Errorf("%s:%d: give one object to a line", path, i+1))
		case len(c.Want) > 0 && c.Want["inert"] != true && !isOutcome(c.Want["outcome"]):
			problems = append(problems, fmt.Errorf(`%s:%d: want needs "inert": true, or an outcome that parse gives`, path, i+1))
		case c.Text == "" && (c.WAV == "" || len(c.Want) == 0):
			problems = append(problems, fmt.Errorf("%s:%d: it needs text, or wav and want", path, i+1))
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, path, fmt.Errorf("%s has no cases", path)
	}
	return cases, path, errors.Join(problems...)
}

func isOutcome(value any) bool {
	return slices.Contains([]any{"command", "query", "record", "site", "navigate", "chat", "confirm", "cancel", "repeat", "ask", "none"}, value)
}

// Save replaces a folder's LabelsFile.
func Save(dir string, cases []Case) error {
	var lines bytes.Buffer
	for _, c := range cases {
		if err := json.NewEncoder(&lines).Encode(c); err != nil {
			return err
		}
	}
	return atomicfile.WriteBytes(filepath.Join(dir, LabelsFile), lines.Bytes())
}

// RouterLabel is the case's Label, or the one that its Want implies. It is empty if there is none.
func (c Case) RouterLabel() string {
	query, _ := c.Want["query"].(map[string]any)
	kind, _ := query["kind"].(string)
	switch {
	case c.Label != "":
		return c.Label
	case c.Want["outcome"] == "command":
		return "robot_command"
	case c.Want["outcome"] == "chat":
		return "chitchat"
	}
	return kind
}

// Package handbook finds the passage of a team's own documents that answers a question. It never writes one.
package handbook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"voiced/internal/plan"
	"voiced/internal/textfile"
)

const (
	maxFileBytes = 1 << 20
	maxFiles     = 1000
	maxDepth     = 8
	maxPassages  = 10_000
)

// Passage is as much of one section as can be said at once.
type Passage struct {
	// Source is the file's name, less its folder and extension.
	Source, Heading, Text string
	// Partial is set when the section holds more than this.
	Partial bool
}

// Embedder is the part of embed.Model that is used here.
type Embedder interface {
	Embed(ctx context.Context, text string) ([]float32, error)
}

// Handbook may be used concurrently.
type Handbook struct {
	rules    []rule
	passages []Passage
	keywords keywords
	meanings atomic.Pointer[meanings]
}

// meanings are the passages' embeddings.
type meanings struct {
	embedder Embedder
	vectors  [][]float32
}

// Open reads the Markdown and text files in a folder, and its rules. Each problem names a file that was skipped.
func Open(dir string) (h *Handbook, problems []error) {
	h = &Handbook{}
	files := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, name)
		switch {
		case err != nil:
			err = fmt.Errorf("%s: %w", full, errors.Unwrap(err))
		case name != "." && isLitter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() && strings.Count(name, "/") >= maxDepth:
			problems = append(problems, fmt.Errorf("%s: folders may be nested %d deep", full, maxDepth))
			return fs.SkipDir
		case entry.IsDir() || isLitter(entry.Name()):
		case files == maxFiles:
			return fmt.Errorf("%s and the files after it: a handbook may have %d files", full, maxFiles)
		default:
			files, err = files+1, h.add(full, name)
		}
		if err != nil {
			problems = append(problems, err)
		}
		return nil
	})
	if err != nil {
		problems = append(problems, err)
	}
	h.keywords = newKeywords(h.passages)
	return h, problems
}

// isLitter knows what editors and file managers leave behind.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

func (h *Handbook) add(full, name string) error {
	extension := strings.ToLower(path.Ext(name))
	read := map[string]func([]byte) ([]section, error){".md": markdownSections, ".markdown": markdownSections, ".txt": textSections}[extension]
	isRules := slices.Contains([]string{"rules.yaml", "rules.yml"}, strings.ToLower(name))
	if read == nil && !isRules {
		return fmt.Errorf("%s: only Markdown (.md) and text (.txt) files are read", full)
	}
	if info, err := os.Stat(full); err == nil && !info.Mode().IsRegular() { // reading a pipe would never end
		return fmt.Errorf("%s: not an ordinary file", full)
	}
	data, err := textfile.Read(full, maxFileBytes)
	if err != nil {
		return err
	}
	if isRules {
		rules, err := readRules(full, data)
		h.rules = append(h.rules, rules...)
		return err
	}
	sections, err := read(data)
	if err != nil {
		return fmt.Errorf("%s: %w", full, err)
	}
	var passages []Passage
	source := textfile.Decode([]byte(path.Base(name[:len(name)-len(extension)]))) // a name out of a Windows archive is in GBK
	for _, s := range sections {
		passages = append(passages, s.passages(source)...)
	}
	switch {
	case len(passages) == 0:
		return fmt.Errorf("%s: it has no text", full)
	case len(h.passages)+len(passages) > maxPassages:
		return fmt.Errorf("%s: a handbook may have %d passages", full, maxPassages)
	}
	h.passages = append(h.passages, passages...)
	return nil
}

// Size counts the passages and the rules.
func (h *Handbook) Size() (passages, rules int) { return len(h.passages), len(h.rules) }

// Embed lets the handbook be searched by meaning as well. Until it has finished, keywords alone are used.
func (h *Handbook) Embed(ctx context.Context, embedder Embedder) error {
	m := &meanings{embedder, make([][]float32, len(h.passages))}
	for i, p := range h.passages {
		var err error
		if m.vectors[i], err = embedder.Embed(ctx, p.Heading+"。"+p.Text); err != nil {
			return err
		}
	}
	h.meanings.Store(m)
	return nil
}

// Advice is a rule's fixed answer or, failing that, the best passage.
type Advice struct {
	Passage
	// Fixed is set for a rule's answer, which must be given word for word.
	Fixed bool
}

// Find looks for advice. The vehicles are those that the question names, or all if it names none.
func (h *Handbook) Find(ctx context.Context, question string, vehicles []plan.Status) (Advice, bool) {
	topic := topicOf(question)
	for _, r := range h.rules {
		if r.applies(question, topic, vehicles) {
			return Advice{Passage{Source: r.Name, Text: r.Answer}, true}, true
		}
	}
	passage, found := h.search(ctx, question, topic)
	return Advice{Passage: passage}, found
}

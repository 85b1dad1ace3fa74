package grammar

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"voiced/internal/site"
	"voiced/internal/strictyaml"
)

const formatVersion = 1

type ruleFile struct {
	Version int                 `yaml:"version"`
	Rules   map[string][]string `yaml:"rules"`
}

// ruleSet is the language, apart from the site's names.
type ruleSet map[string]*rule

// loadRules reads the built-in files, and then the team's own. A rule may be used in any of the built-in ones.
func loadRules(own site.File) (ruleSet, error) {
	paths, err := fs.Glob(builtIn, "rules/*.yaml")
	if err != nil {
		return nil, err
	}
	rules := ruleSet{}
	for _, path := range paths {
		data, err := builtIn.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := rules.add(path, data, func(string, *node) error { return nil }); err != nil {
			return nil, err
		}
	}
	if own.Path != "" {
		if err := rules.add(own.Path, own.Data, checkOwn); err != nil {
			return nil, err
		}
	}
	if err := rules.link(); err != nil {
		return nil, fmt.Errorf("%s: %w", own.Path, err)
	}
	for _, r := range rules {
		r.body.opens()
	}
	return rules, nil
}

// add gives rules the file's patterns, after any that they have.
func (rules ruleSet) add(path string, data []byte, check func(rule string, pattern *node) error) error {
	var file ruleFile
	doc, err := strictyaml.Decode(path, data, &file)
	if err != nil {
		return err
	}
	if file.Version != formatVersion {
		doc.Problem("version", "expected %d", formatVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Rules)) {
		if rules[name] == nil {
			rules[name] = &rule{index: len(rules), body: &node{kind: choiceNode}}
		}
		for i, text := range file.Rules[name] {
			pattern, err := parsePattern(text)
			if err == nil {
				err = check(name, pattern)
			}
			if err != nil {
				doc.Problem(fmt.Sprintf("rules.%s[%d]", name, i), "%v", err)
				continue
			}
			rules[name].body.children = append(rules[name].body.children, pattern)
		}
	}
	return doc.Err()
}

// link resolves references, and refuses a rule that leads back to itself.
func (rules ruleSet) link() error {
	var (
		problems []error
		open     []string
		linked   = map[string]bool{}
		visit    func(*node)
	)
	enter := func(name string) {
		if !linked[name] {
			linked[name], open = true, append(open, name)
			visit(rules[name].body)
			open = open[:len(open)-1]
		}
	}
	visit = func(n *node) {
		for _, child := range n.children {
			visit(child)
		}
		if n.kind != ruleNode {
			return
		}
		switch n.rule = rules[n.name]; {
		case n.rule == nil:
			problems = append(problems, fmt.Errorf("rule %s uses <%s>, which does not exist", open[len(open)-1], n.name))
		case slices.Contains(open, n.name):
			problems = append(problems, fmt.Errorf("rule %s leads back to itself", n.name))
		default:
			enter(n.name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		enter(name)
	}
	return errors.Join(problems...)
}

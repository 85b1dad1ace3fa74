package grammar

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const maxNesting = 32

type nodeKind int

const (
	wordNode nodeKind = iota
	slotNode
	tagNode
	pauseNode
	sequenceNode
	choiceNode
	repeatNode // one or more
	unlessNode // matches nothing, and only where its child does not match
	ruleNode
)

// node is part of a parsed pattern. docs/language.md describes the notation.
type node struct {
	kind     nodeKind
	children []*node
	word     []letter
	exact    bool
	name     string // of a slot, tag or rule
	value    string // of a tag
	cost     int
	rule     *rule
	opening  *opening
}

// rule is a named choice of patterns.
type rule struct {
	index int
	body  *node
}

type patternReader struct {
	rest  []rune
	depth int
	exact bool
}

func parsePattern(text string) (*node, error) {
	r := &patternReader{rest: []rune(text)}
	return r.choice(0)
}

// choice reads alternatives up to and including closer, which is zero at the top.
func (r *patternReader) choice(closer rune) (*node, error) {
	if r.depth++; r.depth > maxNesting {
		return nil, fmt.Errorf("brackets nest deeper than %d", maxNesting)
	}
	defer func() { r.depth-- }()
	choice, sequence := &node{kind: choiceNode}, &node{kind: sequenceNode}
	for {
		r.take(unicode.IsSpace)
		var next rune
		if len(r.rest) > 0 {
			next = r.rest[0]
		}
		if next != '|' && next != closer {
			if next == 0 {
				return nil, fmt.Errorf("%q is missing", closer)
			}
			item, err := r.repeated()
			if err != nil {
				return nil, err
			}
			sequence.children = append(sequence.children, item)
			continue
		}
		if len(sequence.children) == 0 {
			return nil, errors.New("an alternative is empty")
		}
		choice.children, sequence = append(choice.children, unwrapped(sequence)), &node{kind: sequenceNode}
		r.rest = r.rest[min(1, len(r.rest)):]
		if next == closer {
			return unwrapped(choice), nil
		}
	}
}

func unwrapped(n *node) *node {
	if len(n.children) == 1 {
		return n.children[0]
	}
	return n
}

func optional(n *node) *node {
	return &node{kind: choiceNode, children: []*node{{kind: sequenceNode}, n}}
}

func (r *patternReader) repeated() (*node, error) {
	item, err := r.item()
	switch {
	case r.skip('+'):
		item = &node{kind: repeatNode, children: []*node{item}}
	case r.skip('*'):
		item = optional(&node{kind: repeatNode, children: []*node{item}})
	}
	return item, err
}

func (r *patternReader) item() (*node, error) {
	switch {
	case r.skip('('):
		return r.choice(')')
	case r.skip('['):
		inner, err := r.choice(']')
		return optional(inner), err
	case !r.exact && r.skip('\''):
		r.exact = true
		defer func() { r.exact = false }()
		return r.choice('\'')
	case r.skip('!'):
		if !r.skip('(') {
			return nil, errors.New("! needs a ( after it")
		}
		inner, err := r.choice(')')
		return &node{kind: unlessNode, children: []*node{inner}}, err
	case r.skip(','):
		return &node{kind: pauseNode}, nil
	case r.skip('<'):
		return r.named(ruleNode, '>')
	case r.skip('{'):
		return r.named(slotNode, '}')
	case r.skip('@'):
		return r.tag()
	}
	text := r.take(func(char rune) bool {
		return unicode.IsLetter(char) || unicode.IsDigit(char) || char == '/' || char == '%' || char == '¥'
	})
	if text == "" {
		return nil, fmt.Errorf("%q is out of place", r.rest[0])
	}
	return &node{kind: wordNode, word: readSentence(text).letters, exact: r.exact}, nil
}

func isNameChar(char rune) bool {
	return char < unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("_=.-/", char))
}

func (r *patternReader) named(kind nodeKind, closer rune) (*node, error) {
	name := r.take(isNameChar)
	if !r.skip(closer) {
		return nil, fmt.Errorf("%q is missing after %q", closer, name)
	}
	if kind == slotNode && slotNamed(name) == nil {
		return nil, fmt.Errorf("there is no slot {%s}", name)
	}
	return &node{kind: kind, name: name}, nil
}

func (r *patternReader) tag() (*node, error) {
	name, value, _ := strings.Cut(r.take(isNameChar), "=")
	if name == "cost" {
		cost, err := strconv.ParseUint(value, 10, 8)
		return &node{kind: sequenceNode, cost: int(cost)}, err
	}
	return &node{kind: tagNode, name: name, value: value}, checkTag(name, value)
}

func (r *patternReader) skip(char rune) bool {
	found := len(r.rest) > 0 && r.rest[0] == char
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *patternReader) take(wanted func(rune) bool) string {
	end := 0
	for end < len(r.rest) && wanted(r.rest[end]) {
		end++
	}
	taken := string(r.rest[:end])
	r.rest = r.rest[end:]
	return taken
}

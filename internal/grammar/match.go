package grammar

import (
	"cmp"
	"slices"
)

// maxRivals bounds the different readings kept for one stretch of text. More than one are needed to notice ambiguity.
const maxRivals = 6

// capture is a tag passed or a slot filled.
type capture struct{ name, value string }

// match is one way of reading the text up to end.
type match struct {
	end, cost int
	captures  []capture
	// loose is set when some word matched only by ignoring its tone or an accent.
	loose bool
}

func (m match) then(next match) match {
	captures := m.captures
	switch {
	case len(captures) == 0:
		captures = next.captures
	case len(next.captures) > 0:
		captures = slices.Concat(captures, next.captures)
	}
	return match{next.end, m.cost + next.cost, captures, m.loose || next.loose}
}

// matcher finds rules in one sentence.
type matcher struct {
	*Grammar
	sentence
	heard bool
	// exact is the matcher that passes over nothing.
	exact *matcher
	// reached is how far any pattern has got with words as they are written.
	reached int
	// starts gives, for each position, those that can be reached by passing over fillers, itself first.
	starts [][]match
	// ahead gives the sounds at those positions.
	ahead []soundSet
	// memo has a row for each rule and a column for each position. It holds indexes into found, or 0 where nothing is yet known.
	memo  []int32
	found [][]match
}

// newMatcher makes a matcher that passes over nothing.
func (g *Grammar) newMatcher(s sentence, heard bool) *matcher {
	m := &matcher{Grammar: g, sentence: s, heard: heard, starts: make([][]match, len(s.letters)+1)}
	m.exact, m.memo, m.found = m, make([]int32, len(g.rules)*len(m.starts)), make([][]match, 2, 64)
	here := make([]match, len(m.starts))
	for at := range m.starts {
		here[at].end, m.starts[at] = at, here[at:at+1:at+1]
	}
	m.ahead = make([]soundSet, len(m.starts))
	for at, l := range s.letters {
		m.ahead[at].addLetter(l)
	}
	return m
}

// skippingFillers makes a matcher that passes over fillers before any word.
func (m *matcher) skippingFillers() *matcher {
	lenient := &matcher{
		Grammar: m.Grammar, sentence: m.sentence, heard: m.heard, exact: m, starts: slices.Clone(m.starts), ahead: slices.Clone(m.ahead),
		memo: make([]int32, len(m.memo)), found: make([][]match, 2, 64),
	}
	for at := len(m.letters) - 1; at >= 0; at-- {
		for _, filler := range m.from("filler", at) {
			if filler.end == at {
				continue
			}
			lenient.ahead[at].addAll(&lenient.ahead[filler.end])
			for _, later := range lenient.starts[filler.end] {
				lenient.starts[at] = keep(lenient.starts[at], match{end: later.end, cost: later.cost + costFiller})
			}
		}
	}
	return lenient
}

// from lists the matches of a rule that begin at a position.
func (m *matcher) from(name string, at int) []match { return m.rule(m.rules[name], at) }

// whole lists the matches of a rule that account for every word, cheapest first.
func (m *matcher) whole(name string) (matches []match) {
	for _, found := range m.from(name, 0) {
		for _, rest := range m.starts[found.end] {
			if rest.end == len(m.letters) {
				matches = keep(matches, found.then(rest))
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.cost, b.cost) })
	return matches
}

// anywhere reports whether a rule matches some part of the text.
func (m *matcher) anywhere(name string) bool {
	for at := range m.letters {
		if len(m.from(name, at)) > 0 {
			return true
		}
	}
	return false
}

func (m *matcher) reach(found match) {
	if found.cost == 0 {
		m.reached = max(m.reached, found.end)
	}
}

func (m *matcher) pausedAt(at int) bool {
	return at == 0 || at == len(m.letters) || m.letters[at].paused
}

func (m *matcher) rule(r *rule, at int) []match {
	const nothingFound = 1
	memo := &m.memo[r.index*len(m.starts)+at]
	if *memo == 0 {
		matches := m.node(r.body, at)
		if *memo = nothingFound; len(matches) > 0 {
			*memo, m.found = int32(len(m.found)), append(m.found, matches)
		}
	}
	return m.found[*memo]
}

func (m *matcher) node(n *node, at int) (matches []match) {
	if !n.opening.admits(&m.ahead[at]) {
		return nil
	}
	switch n.kind {
	case wordNode:
		for _, start := range m.starts[at] {
			if found, ok := m.wordAt(n.word, start.end, n.exact); ok {
				matches = append(matches, start.then(found))
				m.reach(found)
			}
		}
	case slotNode:
		for _, start := range m.starts[at] {
			if (n.name == "note" || n.name == "name") && start.end != at {
				break // these keep their fillers
			}
			for _, filled := range slotNamed(n.name)(m, start.end) {
				if matches = append(matches, start.then(filled)); !takesAnything(n.name) {
					m.reach(filled)
				}
			}
		}
	case pauseNode:
		for _, start := range m.starts[at] {
			if m.pausedAt(start.end) {
				matches = append(matches, start)
			}
		}
	case tagNode:
		if n.name == "rare" {
			return []match{{end: at}}
		}
		return []match{{end: at, captures: []capture{{n.name, n.value}}}}
	case unlessNode:
		if len(m.node(n.children[0], at)) == 0 {
			return []match{{end: at}}
		}
	case ruleNode:
		return m.rule(n.rule, at)
	case choiceNode:
		for _, child := range n.children {
			if !child.opening.admits(&m.ahead[at]) { // most fail here, and the call would cost more than the test
				continue
			}
			for _, found := range m.node(child, at) {
				matches = keep(matches, found)
			}
		}
	case sequenceNode:
		if len(n.children) == 0 {
			return []match{{end: at, cost: n.cost}}
		}
		matches = m.node(n.children[0], at)
		for i := 1; i < len(n.children) && len(matches) > 0; i++ {
			matches = m.after(matches, n.children[i])
		}
	case repeatNode:
		return m.repeat(n.children[0], at)
	}
	return matches
}

func (m *matcher) after(matches []match, n *node) (longer []match) {
	for _, before := range matches {
		for _, found := range m.node(n, before.end) {
			longer = keep(longer, before.then(found))
		}
	}
	return longer
}

// repeat works from left to right, so that each position is extended once however it was reached.
func (m *matcher) repeat(n *node, at int) (matches []match) {
	matches = slices.Clone(m.node(n, at))
	for end := at + 1; end < len(m.letters); end++ {
		var reached []match
		for _, found := range matches {
			if found.end == end {
				reached = append(reached, found)
			}
		}
		for _, longer := range m.after(reached, n) {
			if longer.end > end {
				matches = keep(matches, longer)
			}
		}
	}
	return matches
}

// keep adds a match unless the same reading, or enough others to the same end, are cheaper.
func keep(matches []match, candidate match) []match {
	rivals, dearest := 0, -1
	for i, other := range matches {
		if other.end != candidate.end {
			continue
		}
		if slices.Equal(other.captures, candidate.captures) {
			if candidate.cost < other.cost {
				matches[i] = candidate
			}
			return matches
		}
		if rivals++; dearest < 0 || other.cost > matches[dearest].cost {
			dearest = i
		}
	}
	if rivals < maxRivals {
		return append(matches, candidate)
	}
	if candidate.cost < matches[dearest].cost {
		matches[dearest] = candidate
	}
	return matches
}

package grammar

import (
	"hash/crc32"
	"slices"
)

// anyNumeral is among the sounds of every numeral.
const anyNumeral = "#"

// soundSet is a lossy set of sounds. Two letters can match only if their sets meet, which spares most of the matching.
type soundSet [8]uint64

func (s *soundSet) add(key string) {
	bit := crc32.ChecksumIEEE([]byte(key)) % (64 * uint32(len(s)))
	s[bit/64] |= 1 << (bit % 64)
}

func (s *soundSet) addAll(other *soundSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *soundSet) meets(other *soundSet) bool {
	for i := range s {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

func (s *soundSet) addLetter(l letter) {
	for _, key := range indexKeys(l) {
		s.add(key)
	}
	if l.isNumeral {
		s.add(anyNumeral)
	}
}

// opening is what a pattern can begin with.
type opening struct {
	sounds soundSet
	// anything is set if it can begin with a name or free text, and nothing if it can match no words at all.
	anything, nothing bool
}

func (o *opening) admits(ahead *soundSet) bool {
	return o.anything || o.nothing || o.sounds.meets(ahead)
}

// opens works out a node's opening, and those of all that it holds. Rules must have been linked.
func (n *node) opens() *opening {
	if n.opening != nil {
		return n.opening
	}
	o := &opening{nothing: n.kind != wordNode && n.kind != slotNode && n.kind != choiceNode, anything: n.kind == slotNode}
	switch {
	case n.kind == wordNode:
		for _, key := range indexKeys(n.word[0]) {
			o.sounds.add(key)
		}
	case n.kind == slotNode && slices.Contains([]string{"number", "digit", "call_sign", "vehicle_number"}, n.name):
		o.anything = false
		o.sounds.add(anyNumeral)
		for _, digit := range readSentence(digitWords).letters {
			o.sounds.addLetter(digit)
		}
	}
	children := n.children
	if n.kind == ruleNode {
		children = []*node{n.rule.body}
	}
	for _, child := range children {
		switch c := child.opens(); {
		case n.kind == choiceNode:
			o.sounds.addAll(&c.sounds)
			o.anything, o.nothing = o.anything || c.anything, o.nothing || c.nothing
		case n.kind != unlessNode && o.nothing:
			o.sounds.addAll(&c.sounds)
			o.anything, o.nothing = o.anything || c.anything, c.nothing
		}
	}
	n.opening = o
	return o
}

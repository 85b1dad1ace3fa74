package grammar

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxSize bounds the automaton's memory. Past it, the next sentence starts a new one.
const maxSize = 250_000

// thread is a place in a pattern, and what follows once that pattern is finished.
type thread struct {
	node   *node
	rest   *thread
	index  int32 // into a word or a sequence; for a repeat, 1 once it has matched
	serial uint32
	// followed is the count of states opened when it was last followed.
	followed uint32
}

type threadKey struct {
	node  *node
	index int32
	rest  uint32
}

// automaton makes states when they are first needed, because there are far too many to list.
type automaton struct {
	mu      sync.Mutex
	slots   map[string]*node
	threads map[threadKey]*thread
	opened  uint32
	states  map[string]*State
	start   *State
	// size counts what the states hold, in rough proportion to a thread.
	size int
}

// State is a point in the grammar's sentences, reached by reading characters. It may be used concurrently.
// The automaton allows a little more than Parse does, and has no free text, so its sentences must still be parsed.
type State struct {
	automaton *automaton
	// seeds are the threads that have not yet been followed. Most states are dropped before they need to be.
	seeds   []*thread
	accepts bool
	waiting map[rune][]*thread
	chars   []rune
	letters []letter
	alike   map[rune][]nearChar
	next    map[rune]*State
}

// Start is the state before any character.
func (g *Grammar) Start() *State {
	g.automatonMu.Lock()
	defer g.automatonMu.Unlock()
	if g.automaton == nil || g.automaton.full() {
		a := &automaton{threads: map[threadKey]*thread{}, states: map[string]*State{}, slots: map[string]*node{
			"number": g.rules["spoken_number"].body, "digit": g.rules["spoken_digit"].body, "vehicle_number": g.rules["spoken_count"].body,
			"label": g.rules["expense_name"].body, "place": g.places.tree(), "alias": g.aliases.tree(),
		}}
		a.start, g.automaton = a.state([]*thread{a.thread(g.rules["spoken"].body, 0, nil)}), a
	}
	return g.automaton.start
}

func (a *automaton) full() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.threads)+a.size > maxSize
}

// Accepts reports whether a sentence may end here.
func (s *State) Accepts() bool {
	defer s.open()()
	return s.accepts
}

// Expected lists the characters that may come next.
func (s *State) Expected() []rune {
	defer s.open()()
	return s.chars
}

// Alike gives the expected characters that a heard one could be, each with its distance:
// 0 for the character itself, 1 for a homophone, and up to 4 for one that only sounds near.
func (s *State) Alike(char rune) iter.Seq2[rune, int] {
	defer s.open()()
	alike, known := s.alike[char]
	if !known {
		heard := newLetter(unicode.ToLower(char))
		for _, expected := range s.letters {
			if distance, ok := distanceBetween(expected, heard); ok {
				alike = append(alike, nearChar{expected.char, distance})
			}
		}
		s.alike[char] = alike
		s.automaton.size += 1 + len(alike)/8
	}
	return func(yield func(rune, int) bool) {
		for _, near := range alike {
			if !yield(near.char, near.distance) {
				return
			}
		}
	}
}

type nearChar struct {
	char     rune
	distance int
}

func distanceBetween(expected, heard letter) (distance int, ok bool) {
	switch {
	case expected.char == heard.char:
		return 0, true
	case expected.isNumeral && heard.isNumeral, strings.ContainsRune(moodMarks, heard.char): // these are never bent
		return 0, false
	}
	const unlike = 4
	distance = unlike
	for _, a := range expected.readings {
		for _, b := range heard.readings {
			distance = min(distance, a.Distance(b))
		}
	}
	// Were 落 allowed to pass for 了, or 飞 for 没, every order would have a negated rival close behind it.
	const blurred = 1
	return 1 + distance, distance < unlike && (distance <= blurred || !strings.ContainsRune(moodMarks, expected.char))
}

// Next is the state after an expected character, or nil.
func (s *State) Next(char rune) *State {
	defer s.open()()
	a := s.automaton
	if s.next[char] == nil && s.waiting[char] != nil {
		var advanced []*thread
		for _, t := range s.waiting[char] {
			advanced = append(advanced, a.thread(t.node, t.index+1, t.rest))
		}
		s.next[char] = a.state(advanced)
	}
	return s.next[char]
}

func (a *automaton) thread(n *node, index int32, rest *thread) *thread {
	if n.kind == wordNode && int(index) == len(n.word) || n.kind == sequenceNode && int(index) == len(n.children) {
		return rest
	}
	key := threadKey{n, index, rest.number()}
	t := a.threads[key]
	if t == nil {
		t = &thread{node: n, rest: rest, index: index, serial: uint32(len(a.threads) + 1)}
		a.threads[key] = t
	}
	return t
}

// number is 0 for the end of the sentence.
func (t *thread) number() uint32 {
	if t == nil {
		return 0
	}
	return t.serial
}

func (a *automaton) state(threads []*thread) *State {
	serials := make([]uint32, len(threads))
	for i, t := range threads {
		serials[i] = t.number()
	}
	slices.Sort(serials)
	key, _ := binary.Append(nil, binary.LittleEndian, slices.Compact(serials))
	if known := a.states[string(key)]; known != nil {
		return known
	}
	a.size++
	a.states[string(key)] = &State{automaton: a, seeds: threads}
	return a.states[string(key)]
}

// open locks the automaton, and works out the state if that has not been done.
func (s *State) open() (unlock func()) {
	a := s.automaton
	a.mu.Lock()
	if s.waiting == nil {
		s.waiting, s.alike, s.next = map[rune][]*thread{}, map[rune][]nearChar{}, map[rune]*State{}
		a.opened++
		for _, t := range s.seeds {
			a.follow(s, t)
		}
		s.seeds, s.chars = nil, slices.Sorted(maps.Keys(s.waiting))
		for _, threads := range s.waiting {
			a.size += 1 + len(threads)/6
		}
	}
	return a.mu.Unlock
}

// follow runs a thread on, through every choice, to each character that it could read next.
func (a *automaton) follow(s *State, t *thread) {
	if t == nil {
		s.accepts = true
		return
	}
	if t.followed == a.opened {
		return
	}
	t.followed = a.opened
	enter := func(n *node, rest *thread) { a.follow(s, a.thread(n, 0, rest)) }
	switch n := t.node; n.kind {
	case wordNode:
		l := n.word[t.index]
		if s.waiting[l.char] = append(s.waiting[l.char], t); len(s.waiting[l.char]) == 1 {
			s.letters = append(s.letters, l)
		}
	case sequenceNode:
		enter(n.children[t.index], a.thread(n, t.index+1, t.rest))
	case choiceNode:
		for _, child := range n.children {
			enter(child, t.rest)
		}
	case repeatNode:
		if enter(n.children[0], a.thread(n, 1, t.rest)); t.index == 1 {
			a.follow(s, t.rest)
		}
	case ruleNode:
		enter(n.rule.body, t.rest)
	case slotNode:
		if body := a.slots[n.name]; body != nil {
			enter(body, t.rest)
		}
	case tagNode, pauseNode, unlessNode:
		if n.name != "rare" {
			a.follow(s, t.rest)
		}
	}
}

// tree gives the names as a pattern that shares their beginnings, so that thousands cost no more to start than a few.
func (index nameIndex) tree() *node {
	var names [][]letter
	for _, key := range slices.Sorted(maps.Keys(index)) {
		for _, n := range index[key] {
			if !slices.ContainsFunc(n.letters, func(l letter) bool { return l.char == '-' }) { // an id is typed, not spoken
				names = append(names, n.letters)
			}
		}
	}
	return branches(names)
}

func branches(words [][]letter) *node {
	choice, rests := &node{kind: choiceNode}, map[rune][][]letter{}
	for _, word := range words {
		if len(word) == 0 {
			choice.children = []*node{{kind: sequenceNode}}
		} else {
			rests[word[0].char] = append(rests[word[0].char], word[1:])
		}
	}
	for _, char := range slices.Sorted(maps.Keys(rests)) {
		first := &node{kind: wordNode, word: []letter{newLetter(char)}}
		choice.children = append(choice.children, &node{kind: sequenceNode, children: []*node{first, branches(rests[char])}})
	}
	return choice
}

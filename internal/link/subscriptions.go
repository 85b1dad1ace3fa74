package link

import (
	"slices"
	"strings"
	"sync"
)

type handler = func(topic string, payload []byte)

// subscriptions outlast connections. A topic with no wildcard is found by look-up, since a large fleet has thousands.
type subscriptions struct {
	mu        sync.RWMutex
	handlers  map[string][]*handler
	wildcards []string
	changed   chan struct{}
}

// Subscribe passes on the messages that match an MQTT filter, until stop is called.
func (s *subscriptions) Subscribe(filter string, handle func(topic string, payload []byte)) (stop func()) {
	s.edit(filter, func(handlers []*handler) []*handler { return append(handlers, &handle) })
	return func() {
		s.edit(filter, func(handlers []*handler) []*handler {
			return slices.DeleteFunc(handlers, func(other *handler) bool { return other == &handle })
		})
	}
}

func (s *subscriptions) edit(filter string, change func([]*handler) []*handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handlers == nil {
		s.handlers = map[string][]*handler{}
	}
	s.wildcards = slices.DeleteFunc(s.wildcards, func(other string) bool { return other == filter })
	if s.handlers[filter] = change(s.handlers[filter]); len(s.handlers[filter]) == 0 {
		delete(s.handlers, filter)
	} else if strings.ContainsAny(filter, "+#") {
		s.wildcards = append(s.wildcards, filter)
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// since updates the filters that a connection follows, and returns the difference.
func (s *subscriptions) since(followed map[string]bool) (added, removed []string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for filter := range s.handlers {
		if !followed[filter] {
			followed[filter], added = true, append(added, filter)
		}
	}
	for filter := range followed {
		if s.handlers[filter] == nil {
			delete(followed, filter)
			removed = append(removed, filter)
		}
	}
	return added, removed
}

func (s *subscriptions) matching(topic string) []*handler {
	s.mu.RLock()
	defer s.mu.RUnlock()
	handlers := slices.Clone(s.handlers[topic])
	for _, filter := range s.wildcards {
		if matches(strings.Split(filter, "/"), strings.Split(topic, "/")) {
			handlers = append(handlers, s.handlers[filter]...)
		}
	}
	return handlers
}

func matches(filter, topic []string) bool {
	for i, level := range filter {
		if level == "#" {
			return true
		}
		if i == len(topic) || level != "+" && level != topic[i] {
			return false
		}
	}
	return len(filter) == len(topic)
}

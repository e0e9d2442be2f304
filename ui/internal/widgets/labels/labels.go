// Package labels gives things short names to type.
package labels

import "strings"

const letters = "asdfghjklwertuiovbnm"

// Set is the labels that are showing. Its zero value has none.
type Set[T comparable] struct {
	names map[T]string
	typed string
}

// Assign labels the things in their order. No label is the start of another, and as many as can have one letter do.
func (s *Set[T]) Assign(things []T) {
	names := strings.Split(letters, "")
	// The last short name makes way for longer ones, until there are enough.
	for next := len(names) - 1; len(names) < len(things); next-- {
		if next < 0 {
			next = len(names) - 1
		}
		var longer []string
		for _, letter := range letters {
			longer = append(longer, names[next]+string(letter))
		}
		names = append(names[:next], append(longer, names[next+1:]...)...)
	}
	s.names, s.typed = map[T]string{}, ""
	for i, thing := range things {
		s.names[thing] = names[i]
	}
}

// Clear takes the labels away.
func (s *Set[T]) Clear() { s.names = nil }

// Showing reports whether there are any labels.
func (s *Set[T]) Showing() bool { return len(s.names) > 0 }

// Of is a thing's label, and is empty if it has none, or one that what has been typed rules out.
func (s *Set[T]) Of(thing T) string {
	if name := s.names[thing]; strings.HasPrefix(name, s.typed) {
		return name
	}
	return ""
}

// Type takes one letter. The labels go away once one is whole, or none starts so.
func (s *Set[T]) Type(letter string) (chosen T, whole bool) {
	s.typed += letter
	possible := false
	for thing, name := range s.names {
		if name == s.typed {
			chosen, whole = thing, true
		}
		possible = possible || strings.HasPrefix(name, s.typed)
	}
	if whole || !possible {
		s.Clear()
	}
	return chosen, whole
}

package privacy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"cic/session/internal/mask"
	"cic/session/internal/spelling"
)

// In returns a context whose filter also hides all that the memory holds. The memory takes in what the call types.
func (m *Memory) In(ctx context.Context) context.Context {
	s := cmp.Or(From(ctx), &Filter{})
	s.memory = m
	for _, typed := range s.Typed {
		m.AddSecret(typed.Secret)
	}
	return s.In(ctx)
}

// AlsoIn is for a context that has come from the In of another memory.
func (m *Memory) AlsoIn(ctx context.Context) { From(ctx).answers = m }

func (s *Filter) prepare() {
	s.once.Do(func() {
		for _, secret := range s.Secrets {
			s.spellings = s.spellings.With(secret.Value, secret.Placeholder())
		}
		s.shapes = mask.NewShapes(s.Masks.Tokens, s.patterns())
	})
}

func (s *Filter) patterns() []string { return slices.Concat(s.Masks.Patterns, s.Redact) }

// Scrub puts each secret's placeholder in its place, and hides each password that has been typed.
func (s *Filter) Scrub(text string) string {
	if s == nil {
		return text
	}
	s.prepare()
	return s.answers.Values().Replace(s.memory.Values().Replace(s.spellings.Replace(text)))
}

// Mask is Scrub for a text that goes into a file or a picture, where the guard cannot mask it.
func (s *Filter) Mask(text string) string {
	if s == nil {
		return text
	}
	s.prepare()
	return s.shapes.Mask(s.Scrub(text))
}

// Find returns the places in a page's text that hold a secret or a password, and those that are masked or redacted.
func (s *Filter) Find(text string) (secrets, masked []spelling.Span) {
	s.prepare()
	return slices.Concat(s.spellings.Find(text), s.memory.Values().Find(text), s.answers.Values().Find(text)), s.shapes.Find(text)
}

// Seeks reports whether there is some value or pattern to keep out of a picture, beyond the shapes of tokens.
func (s *Filter) Seeks() bool {
	if s == nil || s.Live {
		return false
	}
	return len(s.Secrets)+len(s.patterns()) > 0 || !s.memory.Values().Empty() || !s.answers.Values().Empty()
}

// Covers reports whether a picture must be looked over before it is given out.
func (s *Filter) Covers() bool {
	if s == nil || s.Live {
		return false
	}
	return s.Seeks() || s.Masks.Tokens || s.HasRules()
}

// Sought names all that the call keeps out of a picture, apart from what the host's memory holds for every call.
func (s *Filter) Sought() (names []string) {
	if s == nil || s.Live {
		return nil
	}
	if s.Masks.Tokens {
		names = append(names, "tokens")
	}
	for _, pattern := range s.patterns() {
		names = append(names, "/"+pattern+"/")
	}
	for _, secret := range s.Secrets {
		names = append(names, secret.Placeholder()+secret.Value)
	}
	if !s.answers.Values().Empty() {
		names = append(names, fmt.Sprint("answers ", s.answers.Revision()))
	}
	slices.Sort(names)
	return names
}

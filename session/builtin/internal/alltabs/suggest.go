package alltabs

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/undo"
	"cic/session/opentabs"
)

const (
	placesOfAKind = 8
	// The browser takes seconds to search a long history for a common word, and little time to list its latest part.
	latestVisits = 3000
	keepVisits   = 20 * time.Second
)

// visits holds the latest part of the history for as long as someone may be typing.
type visits struct {
	mu     sync.Mutex
	latest []opentabs.Place
}

func (s *Manager) latestHistory(ctx context.Context) (latest []opentabs.Place, err error) {
	v := &s.visits
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.latest != nil {
		return v.latest, nil
	}
	if err := s.link.Call(ctx, &v.latest, "history.search", chrome.Object{"text": "", "startTime": 0, "maxResults": latestVisits}); err != nil {
		return nil, err
	}
	time.AfterFunc(keepVisits, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.latest = nil
	})
	return v.latest, nil
}

// Suggest finds the recently closed tabs, bookmarks and latest visits that hold all the words of a text. With older,
// it goes on to search the whole history if those are few.
func (s *Manager) Suggest(ctx context.Context, text string, older bool) (places []opentabs.Place, err error) {
	words := strings.Fields(strings.ToLower(text))
	askedBookmarks := s.link.Send("bookmarks.search", text)
	var closed, bookmarks, earlier []opentabs.Place
	for _, r := range s.recentlyClosed(ctx) {
		for _, tab := range r.tabs() {
			if !undo.IsFiller(tab.URL) {
				closed = append(closed, opentabs.Place{Title: tab.Title, URL: tab.URL})
			}
		}
	}
	if err := askedBookmarks.Wait(ctx, &bookmarks); err != nil {
		return nil, err
	}
	latest, err := s.latestHistory(ctx)
	visited := matching(latest, words, "history")
	if err == nil && older && len(visited) < placesOfAKind {
		err = s.link.Call(ctx, &earlier, "history.search", chrome.Object{"text": text, "startTime": 0, "maxResults": placesOfAKind})
	}
	return slices.Concat(matching(closed, words, "closed"), matching(bookmarks, nil, "bookmark"), visited, matching(earlier, nil, "history")), err
}

func matching(places []opentabs.Place, words []string, from string) (matches []opentabs.Place) {
	for _, place := range places {
		text := strings.ToLower(place.Title + " " + place.URL)
		// A folder of bookmarks has no URL.
		if place.URL != "" && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			matches = append(matches, opentabs.Place{Title: place.Title, URL: place.URL, From: from})
		}
		if len(matches) == placesOfAKind {
			break
		}
	}
	return matches
}

package session

import (
	"encoding/json"
	"slices"
)

// Notice is a bridge's word that something has changed. It never holds a page's content.
type Notice struct {
	Kind string `json:"kind"`
	Tab  int64  `json:"tabId,omitempty"`
}

// Notices calls receive, which must not block, with each notice until stop is called.
func (s *Session) Notices(receive func(Notice)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, &receive)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.listeners = slices.DeleteFunc(s.listeners, func(listener *func(Notice)) bool { return listener == &receive })
	}
}

func (s *Session) deliverNotice(params json.RawMessage) {
	var notice Notice
	if json.Unmarshal(params, &notice) != nil {
		return
	}
	s.mu.Lock()
	listeners := slices.Clone(s.listeners)
	s.mu.Unlock()
	for _, receive := range listeners {
		(*receive)(notice)
	}
}

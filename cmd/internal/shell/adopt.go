package shell

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cic/adopt"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

const (
	// openingGrace lets the group finish opening when input has already ended, so that its anchor is known and can be closed.
	openingGrace = time.Second
	leaveLimit   = 5 * time.Second
)

func (s *Shell) adopt() error {
	inputEnded, waiting := make(chan struct{}), make(chan struct{})
	watched, done := s.input.watch(func() { close(inputEnded) })
	defer done()
	ctx, cancel := context.WithCancel(watched)
	defer cancel()
	go func() {
		select {
		case <-ctx.Done():
		case <-inputEnded:
			select {
			case <-waiting:
			case <-time.After(openingGrace):
			}
			cancel()
		}
	}()

	tab, err := s.awaitTab(ctx, waiting)
	s.clearPolls()
	switch {
	case err == nil:
		place := guard.ShortURL(tab.URL)
		place = strings.TrimPrefix(strings.TrimPrefix(place, "https://"), "http://")
		s.out.Line(fmt.Sprintf("✓ %s\n  %s\nAdopted as tab %d", guard.Line(tab.Title), guard.Line(place), tab.ID))
	case ctx.Err() != nil:
		s.out.Line("Cancelled. No page was touched.")
	default:
		return s.failed(err)
	}
	return nil
}

// awaitTab closes waiting once the baseline is read. Only then is the user asked to move a tab.
func (s *Shell) awaitTab(ctx context.Context, waiting chan<- struct{}) (browser.Tab, error) {
	if s.adopter == nil {
		b, err := s.bridge.Browser(ctx)
		if err != nil {
			return browser.Tab{}, err
		}
		s.adopter = adopt.New(b, s.bridge.AdoptInterval)
	}
	var said string
	return s.adopter.Wait(ctx, func(event adopt.Event) {
		news := guard.Line(guard.ShortURLs(event.String()))
		switch {
		case said == "":
			s.out.Line(adopt.Grant + "\n" + adopt.HowTo + "\nWaiting for a tab…  Ctrl-C to cancel")
			close(waiting)
		case news != said && event.Stage != adopt.Waiting && event.Stage != adopt.Sighted:
			s.clearPolls()
			s.out.Line(news)
		case s.editor != nil:
			s.out.Print(fmt.Sprintf("  checked %d times", event.Polls))
			_, _ = s.editor.Write([]byte("\r"))
		}
		said = news
	})
}

// clearPolls erases the count of polls, which a terminal shows in place.
func (s *Shell) clearPolls() {
	if s.editor != nil {
		_, _ = s.editor.Write([]byte("\x1b[K")) // the next line of output meets any write error
	}
}

func (s *Shell) leaveAnchor(cause error) {
	if s.adopter == nil || s.adopter.Anchor() == 0 {
		return
	}
	if errors.Is(cause, Ended(session.Unknown)) {
		s.out.Line(fmt.Sprintf("The anchor tab %d was left open: nothing is sent after an unknown outcome.", s.adopter.Anchor()))
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.input.life), leaveLimit)
	defer cancel()
	if note := s.adopter.Leave(ctx); note != "" {
		s.out.Line(note)
	}
}

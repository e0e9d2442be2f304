package alltabs

import (
	"context"
	"slices"
	"strings"
	"time"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
)

// answersDue is when a page that has not answered a script is taken to be busy, or to show a dialog.
func answersDue(pages int) time.Time {
	return time.Now().Add(2*time.Second + time.Duration(pages)*50*time.Millisecond)
}

// partUnsaved asks each page whether leaving it would lose work. One that cannot be asked counts as if it would.
func (s *Manager) partUnsaved(ctx context.Context, tabs []chrome.Tab) (saved, unsaved []chrome.Tab) {
	asked := map[int]chrome.Pending{}
	for _, tab := range tabs {
		if !asleep(tab) {
			asked[tab.ID] = s.link.Send("frames.holdWork", tab.ID)
		}
	}
	deadline := answersDue(len(asked))
	for _, tab := range tabs {
		holdsWork := tab.Frozen && !tab.Unloaded() && !empty(tab)
		if question, found := asked[tab.ID]; found {
			var frames []struct{ Result bool }
			err := question.WaitUntil(ctx, deadline, &frames)
			holdsWork = err != nil && !holdsNothing(tab, err) || slices.ContainsFunc(frames, func(f struct{ Result bool }) bool { return f.Result })
		}
		if holdsWork {
			unsaved = append(unsaved, tab)
		} else {
			saved = append(saved, tab)
		}
	}
	return saved, unsaved
}

func empty(tab chrome.Tab) bool { return browser.Tab{URL: tab.URL}.Blank() }

// holdsNothing tells the pages that refuse to be asked and have nothing to lose: a blank one, and the browser's error
// page. A blank one that its opener could write to does answer.
func holdsNothing(tab chrome.Tab, refusal error) bool {
	return empty(tab) || strings.Contains(refusal.Error(), "showing error page")
}

// captureSigns is what the extension finds in one frame.
type captureSigns struct {
	FrameID int
	Result  struct{ Plays, Allowed, Touched bool }
}

// withoutMedia leaves out the tabs that play, or that capture a camera, a microphone or a screen. The browser spares
// those when it unloads tabs itself, but not when an extension asks.
func (s *Manager) withoutMedia(ctx context.Context, tabs []chrome.Tab) []chrome.Tab {
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(tab chrome.Tab) bool { return tab.Audible })
	asked := map[int]chrome.Pending{}
	for _, tab := range tabs {
		if !asleep(tab) {
			asked[tab.ID] = s.link.Send("frames.captureSigns", tab.ID)
		}
	}
	deadline := answersDue(len(asked))
	return slices.DeleteFunc(tabs, func(tab chrome.Tab) bool {
		var frames []captureSigns
		if question, found := asked[tab.ID]; found {
			_ = question.WaitUntil(ctx, deadline, &frames) // a page that does not answer is kept for unsaved work
		}
		return slices.ContainsFunc(frames, func(frame captureSigns) bool {
			if frame.FrameID != 0 {
				return frame.Result.Plays || frame.Result.Allowed
			}
			mayCapture := frame.Result.Allowed || frame.Result.Touched
			return frame.Result.Plays || mayCapture && s.captures(ctx, tab.ID)
		})
	})
}

// captures looks through a page's objects for a live stream, since no extension is told of one. In doubt it says yes.
func (s *Manager) captures(ctx context.Context, tabID int) bool {
	const (
		limit   = 5 * time.Second
		anyLive = `function () { return this.some((it) => { try { return it.active || it.readyState === "live" } catch { return false } }) }`
	)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if s.link.Attach(tabID).Wait(ctx, nil) != nil {
		return true
	}
	defer s.link.Detach(tabID)
	return slices.ContainsFunc([]string{"MediaStream", "MediaStreamTrack"}, func(class string) bool {
		var reply struct {
			Result, Objects struct {
				ObjectID string
				Value    bool
			}
		}
		fails := func(method string, params chrome.Object) bool {
			return s.link.SendCommand(chrome.Command{Tab: tabID, Method: method, Params: params}).Wait(ctx, &reply) != nil
		}
		return fails("Runtime.evaluate", chrome.Object{"expression": class + ".prototype"}) ||
			fails("Runtime.queryObjects", chrome.Object{"prototypeObjectId": reply.Result.ObjectID}) ||
			fails("Runtime.callFunctionOn", chrome.Object{"objectId": reply.Objects.ObjectID, "functionDeclaration": anyLive}) ||
			reply.Result.Value
	})
}

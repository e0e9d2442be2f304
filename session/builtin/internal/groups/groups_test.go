package groups

import (
	"bytes"
	"encoding/json"
	"io"
	"testing"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/frame"
)

// newGroups has a browser that has said hello and gone, so that only events change anything.
func newGroups(t *testing.T) *Groups {
	var hello bytes.Buffer
	_ = frame.Write(&hello, []byte(`{}`))
	link, _, err := chrome.Open(&hello, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	_ = link.Run(func(chrome.Event) {})
	return New(link, chrome.Clients{}, func() {}, func(int) {})
}

func event(name string, args ...string) chrome.Event {
	e := chrome.Event{Name: name}
	for _, arg := range args {
		e.Args = append(e.Args, json.RawMessage(arg))
	}
	return e
}

func TestAHoldFollowsItsTabToANewIDAndEndsWithIt(t *testing.T) {
	g := newGroups(t)
	g.noteOpened(1, "agent")
	g.Hold(1, chrome.Hold{Group: "agent"})
	g.Handle(event("tabs.onReplaced", "2", "1"))
	if holds := g.Holds(); len(holds) != 1 || holds[2].Group != "agent" || !g.WasOpened(2, "agent") {
		t.Error(holds)
	}
	if g.Handle(event("tabs.onRemoved", "2")); g.WasOpened(2, "agent") {
		t.Error("a closed tab is remembered")
	}
}

func TestATabThatHasLeftItsGroupIsThePersonsForGood(t *testing.T) {
	g := newGroups(t)
	g.noteOpened(1, "agent")
	if g.Handle(event("tabs.onUpdated", "1", `{"title":"New"}`, `{"id":1,"groupId":5}`)); !g.WasOpened(1, "agent") {
		t.Fatal("a new title took the tab from its client")
	}
	g.Handle(event("tabs.onUpdated", "1", `{"groupId":-1}`, `{"id":1,"groupId":-1}`))
	if g.Handle(event("tabs.onUpdated", "1", `{"groupId":5}`, `{"id":1,"groupId":5}`)); g.WasOpened(1, "agent") {
		t.Error("cleaning up would close it")
	}
}

func TestAGroupIsAskedForAgainOnlyIfItsMembersMayHaveChanged(t *testing.T) {
	g := newGroups(t)
	g.known["agent"] = snapshot{Group: Group{ID: 5, Tabs: []chrome.Tab{{ID: 1, GroupID: 5}}}}
	g.Handle(event("tabs.onUpdated", "1", `{"title":"New"}`, `{"id":1,"groupId":5,"title":"New"}`))
	if group, err := g.Recent(t.Context(), "agent"); err != nil || group.Tabs[0].Title != "New" {
		t.Fatal(group, err)
	}
	g.Handle(event("tabs.onUpdated", "1", `{"groupId":-1}`, `{"id":1,"groupId":-1}`))
	if group, err := g.Recent(t.Context(), "agent"); err == nil {
		t.Error("a tab that has left is still reached:", group)
	}
}

func TestAUsersGroupIsNoClientsByItsTitleAlone(t *testing.T) {
	g := newGroups(t)
	for group, want := range map[chrome.Group]bool{{Title: Shared, Color: color}: true, {Title: Shared, Color: "red"}: false, {Title: "Work", Color: color}: false} {
		if g.IsClients(group) != want {
			t.Error(group)
		}
	}
}

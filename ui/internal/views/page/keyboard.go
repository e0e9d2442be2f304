package page

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/document/element"
	"cic/ui/internal/widgets/overlay"
)

// keyboard passes every key but Esc to the page.
type keyboard struct {
	env     view.Env
	panes   *panes
	actor   *actor
	feed    *feed
	pointer *pointer
	unsent  *unsent
	calls   *calls.Calls
	passthrough
}

// passthrough is the state of one stretch of passing keys.
type passthrough struct {
	// mode is nil while keys are the cockpit's.
	mode *overlay.Mode
	tab  int64
	// literal is set after Ctrl-V.
	literal bool
	// blocked says why keys go nowhere. Leaving the mode by itself would turn the rest of the typing into commands.
	blocked string
	// away is set if the cause is the connection. What is typed is then kept, to be offered again.
	away bool
	// pending is typed text whose job has not begun, so that more can join it.
	pending *browser.Action
}

// start focuses the element under the cursor, so that keys cannot go to some other field.
func (k *keyboard) start() {
	k.passthrough = passthrough{tab: k.env.Link.Current().ID}
	k.mode = &overlay.Mode{
		Name: "KEYS", Raw: true, LeftByMouse: true, Handle: k.key,
		Hints: []draw.Hint{{Key: "Esc", Does: "stop"}, {Key: "Ctrl-V", Does: "send the next key as it is, such as Esc"}},
	}
	atMatch := k.panes.reader.OnMatch() && k.pointer.cannotPoint() == ""
	k.panes.listing().SetFilter("")
	k.env.Overlays.Push(k.mode)
	t, _ := k.panes.selected()
	if t.Ref == "" || t.use() == element.Read || k.panes.covering != 0 {
		return
	}
	switch {
	case atMatch && k.panes.isEditor(t): // a click is the one way to place the caret that every editor knows
		k.focus(k.pointer.here().operation(browser.Click, nil, ""), t)
	case k.env.Link.Browser().Lacks(browser.Focus) == "":
		k.focus(k.panes.on(t, browser.Focus), t)
	case t.use() == element.Edit: // a click does a field no harm
		k.focus(k.panes.on(t, browser.Click), t)
	default:
		k.blocked = "This bridge cannot focus " + t.name() + ", so keys go nowhere. From plain text, they go to the page's own focus."
	}
}

// resume types a text into whatever has the page's focus, outside the mode.
func (k *keyboard) resume(tab int64, text string) {
	k.send(&browser.Action{Verb: browser.Type, Tab: tab, Text: text}, new(overlay.Mode))
}

func (k *keyboard) focus(d operation, t target) {
	l, mode := k.env.Link, k.mode
	b, read, purpose := l.Browser(), k.feed.reader(true, false), k.actor.acting(d)
	k.mode.Private = t.IsPassword()
	dropped := func() {
		if k.mode == mode && k.blocked == "" {
			k.block("Keys go nowhere, since an earlier action kept " + t.name() + " from being focused.")
		}
	}
	l.Jobs().Enqueue(&link.Job{Label: "Focusing", Dropped: dropped, Run: func(ctx context.Context) func() {
		_, err := d.send(ctx, b, purpose)
		r := read(ctx)
		return func() {
			if err != nil {
				k.fail(mode, t.name()+" did not take the focus", err)
			}
			k.panes.reader.Typing = k.mode != nil && k.blocked == ""
			k.feed.show(r)
		}
	}})
}

// fail drops the keys that wait. The mode in which the call was made shows the error, unless the user has left it.
func (k *keyboard) fail(mode *overlay.Mode, cause string, err error) {
	if k.mode == mode {
		k.block("Keys go nowhere, since " + cause + ": " + status.Reworded(err.Error()))
		return
	}
	k.env.Link.Jobs().DropWaiting()
	k.env.Link.Fail(err)
}

func (k *keyboard) block(reason string) {
	k.blocked = reason
	k.env.Link.Jobs().DropWaiting()
}

func (k *keyboard) update() {
	l := k.env.Link
	if k.mode == nil {
		return
	}
	if !k.away && l.NeedsBridge() != "" {
		k.away = true
		k.block("The bridge has gone, so keys go nowhere.")
		if !k.mode.Private {
			k.blocked += " Once it is back, Esc offers what you have typed since."
		}
	}
	if k.blocked == "" && l.Current().ID != k.tab {
		k.block("The tab has gone, so keys go nowhere.")
	}
	// The focus can move into a password field at any key, so on a page with one, all typing is private.
	k.mode.Private = k.mode.Private || k.panes.hasPassword()
	k.panes.reader.Typing = k.blocked == "" && (k.panes.reader.Typing || l.Jobs().Running() == nil)
	k.mode.Message = "What you type goes to the page."
	if content := k.panes.reader.Content(); content != nil && k.panes.reader.Typing {
		if n := content.Focused(); n != nil {
			k.mode.Message = "What you type goes to " + k.panes.targetOf(n).name() + "."
		}
	}
	if k.blocked != "" {
		k.mode.Message = k.blocked
	}
}

func (k *keyboard) key(key tea.KeyMsg) (done bool) {
	literal := k.literal
	k.literal = !literal && key.String() == "ctrl+v"
	switch {
	case key.String() == "esc" && !literal:
		k.mode, k.pending = nil, nil
		return true
	case k.literal || k.blocked != "" && !k.away:
	case key.Paste:
		k.typeText(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)))
	case key.Type == tea.KeySpace && !key.Alt:
		k.typeText(" ")
	case key.Type == tea.KeyRunes && !key.Alt:
		k.typeText(string(key.Runes))
	default:
		k.pending = nil
		k.send(&browser.Action{Verb: browser.Press, Tab: k.tab, Text: pageKey(key)}, k.mode)
	}
	return false
}

// typeText joins what is typed while the bridge is busy into one call, so that typing keeps up.
func (k *keyboard) typeText(text string) {
	if k.pending != nil {
		k.pending.Text += text
		k.pending.Private = k.pending.Private || k.mode.Private
		return
	}
	k.pending = &browser.Action{Verb: browser.Type, Tab: k.tab, Text: text, Private: k.mode.Private}
	k.send(k.pending, k.mode)
}

func (k *keyboard) send(action *browser.Action, mode *overlay.Mode) {
	l := k.env.Link
	k.unsent.keys = append(k.unsent.keys, action)
	if k.mode == mode && k.away {
		return
	}
	b, purpose := l.Browser(), k.panes.step(nil)
	var records []*history.Record
	purpose.Records = &records
	k.feed.actions++
	// No more text may join a job that has left the queue.
	seal := func() {
		if k.pending == action {
			k.pending = nil
		}
	}
	dropped := func() {
		seal()
		if l.NeedsBridge() == "" {
			k.unsent.forgetKey(action)
		}
	}
	begin := func() error {
		seal()
		k.unsent.forgetKey(action)
		action.Private = action.Private || action.Verb == browser.Type && mode.Private
		return nil
	}
	l.Jobs().Enqueue(&link.Job{Label: "Typing", Check: begin, Dropped: dropped, Run: func(ctx context.Context) func() {
		sent, password := *action, false
		if !sent.Private && sent.Verb == browser.Type {
			var unsure bool
			password, unsure = goesToPassword(ctx, b, sent)
			sent.Private = password || unsure
		}
		purpose.Step = script.NewStep(sent, nil, purpose.Replay.Page)
		report, err := b.Do(purpose.In(ctx), sent)
		return func() {
			if session.OutcomeOf(err) == session.NotSent && l.Ended() && !password {
				k.unsent.keys = slices.Insert(k.unsent.keys, 0, action)
				return
			}
			mode.Private = mode.Private || password
			if report.Password && !sent.Private { // the field appeared even after it was asked for
				mode.Private = true
				for _, record := range records {
					k.calls.Hide(record)
				}
			}
			if sent.Private || report.Password {
				err = link.Without(err, sent.Text, "[hidden]")
			}
			if err != nil && report.Dialog == nil {
				k.fail(mode, "the last one failed", err)
			}
			if report.Dialog != nil || report.WantsFile {
				k.pending = nil
			}
			k.panes.reader.Acted("")
			k.feed.throttle.reset()
			k.actor.asked(action.Tab, report.Dialog, report.WantsFile)
		}
	}})
}

// goesToPassword asks the page, since a password field may have appeared after it was last read.
func goesToPassword(ctx context.Context, b *browser.Browser, typing browser.Action) (password, unsure bool) {
	if b.Lacks(browser.ReadField) != "" {
		page, _, err := b.Outline(ctx, browser.Action{Tab: typing.Tab, Poll: true})
		return slices.ContainsFunc(page.Elements, browser.Element.IsPassword), err != nil
	}
	field, err := b.Field(ctx, typing.Tab, "")
	// A pasted Tab or Enter takes the rest to a field that cannot be asked about yet.
	oneLine := field.Type != "textarea" && field.Type != ""
	movesOn := strings.Contains(typing.Text, "\t") || oneLine && strings.Contains(typing.Text, "\n")
	return field.Type == "password", err != nil || movesOn
}

// pageKey spells a key as browsers do.
func pageKey(key tea.KeyMsg) string {
	name := key.String()
	if key.Type == terminal.KeyChord {
		name = strings.Replace(string(key.Runes), "super+", "cmd+", 1)
	}
	start := strings.LastIndex(name[:len(name)-1], "+") + 1
	modifiers, bare := name[:start], name[start:]
	known, differs := map[string]string{
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdown": "PageDown",
		" ": "Space", "esc": "Escape",
	}[bare]
	switch {
	case differs:
		bare = known
	case key.Type == tea.KeyNull: // what a terminal sends for Ctrl-Space
		bare = "Space"
	case key.Type == tea.KeyCtrlUnderscore: // and for Ctrl-/
		bare = "/"
	case len(bare) == 1 && bare >= "A" && bare <= "Z":
		modifiers += "shift+"
	case len(bare) > 1 && bare[0] < 0x80:
		bare = strings.ToUpper(bare[:1]) + bare[1:]
	}
	return modifiers + bare
}

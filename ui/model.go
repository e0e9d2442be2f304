package ui

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/snss"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/connection/bridges"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/connection/setup"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/commands"
	"cic/ui/internal/display/recording"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/views/log"
	"cic/ui/internal/views/page"
	"cic/ui/internal/views/tabs"
	"cic/ui/internal/views/tools"
	"cic/ui/internal/widgets/help"
	"cic/ui/internal/widgets/overlay"
)

const spinnerStep = 100 * time.Millisecond

// model routes messages to the views, and draws what they give it. Only Update changes anything: background work hands
// back functions for it to run.
type model struct {
	view.Env
	// connect is what Init does with the first bridge.
	connect  func()
	calls    *calls.Calls
	commands *commands.Runner
	guard    *bridges.Guard
	recorder *recording.Recorder
	setup    *setup.Setup
	tabs     *tabs.View
	// dragged is the pane in which the mouse's button went down, until it comes up.
	dragged view.PaneID
	ticking bool
	// keyUnbound says that the last key did nothing. Word of that shows even over an overlay's own status.
	keyUnbound bool
}

// outside is the parts of the world that tests replace.
type outside struct {
	screen    *terminal.Screen
	getenv    func(string) string
	watchDisk func(context.Context, snss.Options, func([]snss.Profile))
}

// newModel puts the cockpit together, and starts nothing.
func newModel(options Options, world outside) (*model, error) {
	env := view.Env{
		Loop: loop.New(), Panes: new(view.Manager), Overlays: new(overlay.Stack), Status: new(status.Line), Actions: new(action.Table),
		Screen: world.screen, Getenv: world.getenv,
		Display: &view.Display{
			Theme: theme.New(world.getenv("NO_COLOR") == "", options.Theme), Unmasked: options.Unmasked,
		},
	}
	made := calls.New(env.Loop, env.Display)
	env.Link = link.New(link.Options{
		Loop: env.Loop, Status: env.Status, Actions: env.Actions, Record: made.Record, Stderr: made.StderrWriter, Trace: made.Trace,
		AdoptInterval: options.AdoptInterval, TabUsed: options.TabUsed, Returning: options.Returning,
		Dial: func(ctx context.Context, bridge string, stderr io.Writer, toolsChanged func()) (link.Conn, error) {
			return options.Connect(ctx, bridge, stderr, toolsChanged)
		},
	})
	m := &model{
		Env: env, connect: func() { env.Link.Begin(options.Bridge, options.WaitToStart) }, calls: made,
		guard:    bridges.NewGuard(env, options.Guard),
		recorder: recording.New(env, recording.Options{SecretVariables: options.SecretVariables, Film: options.Film, Browser: options.RecordBrowser, Outputs: options.RecordOutputs}),
	}

	saved := history.Store(filepath.Join(options.Guard.StateDir, "saved-calls.json"))
	var pageView *page.View
	tabsView := tabs.New(env, tabs.Options{
		FirstURL: options.URL, FirstTab: options.Tab, Calls: made, SearchURL: options.SearchURL, Paused: m.guard.Paused, NamedOnly: len(options.Tabs.UserDataDirs) > 0,
		PutAway:   tabs.SetStore(filepath.Join(options.Guard.StateDir, "put-away")),
		WatchDisk: func(ctx context.Context, changed func([]snss.Profile)) { world.watchDisk(ctx, options.Tabs, changed) },
		Hosts: hosts.Options{Names: options.Hosts, Visit: func(ctx context.Context, host, group string) (link.Conn, error) {
			return options.Visit(ctx, host, group)
		}},
		Watch: func(tab hosts.Watched) { pageView.Watch(tab) },
	})
	m.tabs, m.setup = tabsView, setup.New(env, options.OwnBrowser, options.Bridge, options.FellThrough, tabsView.OfferOwnTabs)
	pageView = page.New(env, page.Options{Calls: made, Secrets: options.Secrets, AskAddress: tabsView.AskAddress, OpenBehind: tabsView.OpenBehind})
	toolsView := tools.New(env, tools.Options{Calls: made, Saved: saved, Secrets: options.Secrets})
	env.Panes.Add(tabsView, view.OpenPane)
	env.Panes.Add(pageView, view.PagePane)
	env.Panes.Add(toolsView, view.ToolsPane)
	env.Panes.Add(log.New(env, log.Options{Calls: made, Saved: saved, Compose: toolsView.Compose, BridgeFlags: options.BridgeFlags}), view.LogPane)

	m.commands = &commands.Runner{Env: env, Commands: options.Commands, Cursor: pageView.Cursor}
	env.Panes.Other = m.commands

	actions := []action.Action{m.filterAction()}
	for _, v := range env.Panes.Views() {
		actions = append(actions, v.Actions()...)
	}
	doctor := func(bridge string) func(context.Context) string {
		told := describe(env.Display.Probe.Facts, env.Getenv)
		return func(ctx context.Context) string { return options.Doctor(ctx, bridge, told) }
	}
	menu := bridges.Menu{Env: env, Doctor: doctor, Approve: options.Approve, List: options.Bridges}
	actions = append(actions, bridges.NewSignIn(env, options.Accounts).Actions()...)
	*env.Actions = action.NewTable(slices.Concat(actions, help.Actions(env), menu.Actions(), m.setup.Actions(), m.guard.Actions(), m.recorder.Actions(),
		m.commands.Actions(), m.searchActions(), m.generalActions(), m.movingActions()))
	return m, env.Actions.Rebind(m.commands.WithKeys(options.Keys), view.FormPane)
}

// Init starts the slow things in the background, so that the first frame waits for neither bridge nor disk.
func (m *model) Init() tea.Cmd {
	for _, v := range m.Panes.Views() {
		v.Start()
	}
	m.connect()
	m.guard.Watch(m.calls.AddOthers)
	return nil
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// A pty whose size was never set reports zero.
		m.Panes.Width, m.Panes.Height = cmp.Or(msg.Width, view.FullWidth), cmp.Or(msg.Height, view.FullHeight)
		m.Resize(m.Panes.Width, m.Panes.Height)
	case terminal.Taken:
		m.AskTerminal()
	case terminal.Answer:
		m.TakeAnswer(msg.Event)
	case tea.KeyMsg:
		for i, key := range terminal.SplitKeys(msg, m.meansAlt) {
			if i > 0 {
				m.settle()
			}
			m.key(key)
		}
	case terminal.AltKey:
		m.key(tea.KeyMsg(msg))
	case tea.MouseMsg:
		m.mouse(msg)
	case terminal.Borrow:
		msg(m.Screen)
	case loop.Posted:
		msg()
	}
	m.settle()
	for key, found := m.Overlays.Release(); found; key, found = m.Overlays.Release() {
		m.key(key)
		m.settle()
	}
	return m, m.Loop.TakeCommands()
}

// settle brings up to date whatever depends on the selection and the layout, so that drawing has only to read.
func (m *model) settle() {
	m.Link.Update()
	m.setup.Update()
	m.Panes.Update()
	m.Overlays.Update(m.bodyFrame())
	m.RenderPictures()
	m.recorder.Update()
	m.animate()
}

// animate redraws ten times a second, but only while something with a spinner runs, or waits for its moment.
func (m *model) animate() {
	state, _ := m.Link.State()
	_, working := m.Panes.Progress()
	busy := working || m.Link.Jobs().Running() != nil || state == link.Connecting
	if m.ticking || !busy && !m.Overlays.Waiting() {
		return
	}
	m.ticking = true
	m.Loop.After(spinnerStep, func() { m.ticking = false })
}

// shutDown runs after the screen has been restored. It tells what the user should still know, and returns any panic.
func (m *model) shutDown(tell func(note string)) (crash error) {
	m.Link.Jobs().Abandon()
	m.Panes.Cancel()
	notes := []string{m.tabs.StillAdopted(), m.Link.Leave()}
	m.recorder.Finish(tell)
	for _, note := range slices.DeleteFunc(notes, func(note string) bool { return note == "" }) {
		tell(note)
	}
	return m.Loop.Stop()
}

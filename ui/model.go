package ui

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/ui/internal/action"
	"cic/ui/internal/draw"
	"cic/ui/internal/form"
	"cic/ui/internal/history"
	"cic/ui/internal/overlay"
	"cic/ui/internal/page"
	"cic/ui/internal/picture"
	"cic/ui/internal/result"
	"cic/ui/internal/tabs"
	"cic/ui/internal/theme"
	"cic/ui/internal/tools"
)

// model holds the cockpit's state and routes messages. What each action does is in the file of its view.
// Only Update and View touch it: background work hands back functions for Update to run.
type model struct {
	options  Options
	theme    *theme.Theme
	terminal picture.Terminal
	screen   *output
	actions  action.Table

	width, height int
	view          view
	focus         [viewCount]paneID
	zoomed        bool
	fullURLs      bool
	paused        bool
	overlays      []overlay.Overlay
	// interjections are overlays that wait for a pause in the typing.
	interjections []overlay.Overlay
	lastKey       time.Time
	notice        notice

	group     tabs.Group
	open      tabs.Open
	result    result.Pane
	outline   page.Outline
	text      page.Text
	shot      page.Shot
	drawer    page.Drawer
	tools     tools.List
	detail    tools.Detail
	form      *form.Form
	log       history.Log
	passwords history.Passwords
	entry     result.Pane // the call selected in the log
	stderr    history.Stderr

	link      *link
	disk      disk
	adoption  *adoption
	browsing  browsing
	recording recording
	// drafts holds each tool's last arguments, and typed the earlier answers of each prompt.
	drafts map[string]json.RawMessage
	typed  map[string][]string
	// unfinished is a form that was closed in the middle of editing its JSON.
	unfinished *form.Form
	// refs is the elements of the last page read, by any route.
	refs []browser.Element

	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup
	send     func(tea.Msg)
	commands []tea.Cmd
	jobs     jobQueue
	ticking  bool
	// crash is a panic in background work, which ends the program.
	crash error
}

// pane is anything with a box on the screen.
type pane interface {
	View(draw.Frame) (title, note string, lines []string)
	Move(rows int)
}

func newModel(options Options, screen *output, getenv func(string) string) (*model, error) {
	m := &model{
		options: options, screen: screen, theme: theme.New(getenv("NO_COLOR") == ""), terminal: picture.Detect(getenv),
		focus:     [viewCount]paneID{openPane, outlinePane, toolsPane, logPane},
		link:      &link{name: options.Bridge, browser: noBrowser()},
		recording: recording{external: getenv(recordingVariable) != "", unmasked: options.Unmasked, secretVariables: options.SecretVariables},
		drafts:    map[string]json.RawMessage{}, typed: map[string][]string{},
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.group.Notes = map[int64]string{}
	m.shot.Scroll = m.scrollPage
	m.actions = m.actionTable()
	if err := m.actions.Rebind(options.Keys, formPane); err != nil {
		return nil, err
	}
	m.result.Advice = m.say("{open} opens a page, {adopt} adopts a tab that is open already, and {command} calls any tool. Answers show here.")
	m.entry.Advice = "The selected call's result shows here."
	return m, nil
}

// Init starts the slow things in the background, so that the first frame waits for neither bridge nor disk.
func (m *model) Init() tea.Cmd {
	m.connect(m.options.Bridge)
	m.watchDisk()
	m.watchGuard()
	return nil
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		// A pty whose size was never set reports zero.
		m.width, m.height = cmp.Or(msg.Width, fullWidth), cmp.Or(msg.Height, fullHeight)
		m.terminal.CellPixels = m.screen.resized(m.width, m.height)
	case tea.KeyMsg:
		m.keys(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case posted:
		msg()
	}
	m.reconcile()
	commands := m.commands
	m.commands = nil
	return m, tea.Batch(commands...)
}

// reconcile brings whatever depends on the selection and the layout up to date.
func (m *model) reconcile() {
	tool, _ := m.tools.Selected()
	m.detail.Set(tool)
	// A tab that stopped matching a forgotten filter would hand its place as the current tab to another.
	if m.group.Filter() != "" && m.focused() != groupPane {
		m.group.SetFilter("")
	}
	m.followLog()
	m.followCurrentTab()
	m.keepFocusOnScreen()
	m.showInterjections()
	m.placeLabels()
	m.renderPictures()
	m.flagSecretInput()
	m.animate()
}

func (m *model) quit() { m.commands = append(m.commands, tea.Quit) }

// shutDown runs after the screen has been restored. It returns what the user should still be told.
func (m *model) shutDown() (notes []string) {
	m.jobs.abandon()
	if m.adoption != nil {
		m.adoption.cancel()
	}
	_, _ = m.screen.File.WriteString(m.terminal.Erase())
	for _, note := range []string{m.stopRecording(), m.link.leave()} {
		if note != "" {
			notes = append(notes, note)
		}
	}
	m.cancel()
	m.workers.Wait()
	return notes
}

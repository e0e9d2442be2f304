package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"cic/session/browser"
	"cic/session/guard"
	"cic/session/handover"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/layout"
	"cic/ui/internal/document/reader"
)

// watch shows another client's tab as that client works in it. It has a connection that can only read, and a pane in
// which no action on a page has a key.
type watch struct {
	hosts.Watched
	pane     reader.Pane
	follower follower
	cancel   context.CancelFunc
	// again asks the background for a reading, which it lays out as options say.
	again   chan struct{}
	options atomic.Pointer[layout.Options]
	last    handover.Action
	// told is last in words.
	told string
}

// Watch shows a tab of another client's group in place of the current one, until Esc.
func (v *View) Watch(tab hosts.Watched) {
	v.stopWatching()
	ctx, cancel := context.WithCancel(v.env.Loop.Context())
	w := &watch{Watched: tab, cancel: cancel, again: make(chan struct{}, 1)}
	w.pane.Advice, w.pane.Title = "Reading the page…", w.title
	w.pane.Hooks = reader.Hooks{
		Scroll: func(_, _ string) {}, Copy: v.panes.copySelection, EnterHint: func() string { return "stay there" },
		Act: func() {
			v.env.Status.Warn(v.env.Say("this tab is only watched, since it is another client's; {back} stops watching"))
		},
	}
	v.watching = w
	v.env.Panes.Show(view.Page, view.WatchPane)
	v.updateWatch()
	v.env.Loop.Go(func() {
		if err := w.follow(ctx, v.env.Loop); ctx.Err() == nil {
			v.env.Loop.Post(func() { w.fail(err) })
		}
	})
}

func (v *View) stopWatching() {
	if v.watching != nil {
		v.watching.cancel()
		v.watching = nil
	}
}

// updateWatch ends the watch when the user goes elsewhere.
func (v *View) updateWatch() {
	if v.env.Panes.Focused() != view.WatchPane {
		v.stopWatching()
	}
	if w := v.watching; w != nil {
		options := layout.Options{Width: v.env.Panes.Body().Inner().W, Height: v.env.Panes.Body().Inner().H, ShortURLs: !v.env.Display.FullURLs}
		if before := w.options.Swap(&options); before != nil && *before != options {
			loop.Wake(w.again)
		}
	}
}

// follow reads the page after each change, until ctx or the connection ends.
func (w *watch) follow(ctx context.Context, work *loop.Loop) error {
	conn, err := w.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tools, err := conn.Tools(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	b := browser.New(conn, tools)
	watcher := b.Watch(ctx, func(notice browser.Notice) {
		if notice.Kind == browser.PageChanged {
			loop.Wake(w.again)
		}
	})
	defer watcher.Wait()
	defer cancel()
	watcher.Page(w.Tab)
	// The first reading is audited. Those that follow by themselves are polls.
	for audited := false; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-conn.Done():
			return conn.Err()
		case <-w.again:
		}
		started := time.Now()
		show, err := w.read(ctx, work, conn, b, audited)
		audited = audited || err == nil
		work.Post(show)
		loop.Sleep(ctx, max(leastRest/2, time.Since(started)))
	}
}

func (w *watch) read(ctx context.Context, work *loop.Loop, conn link.Conn, b *browser.Browser, poll bool) (show func(), err error) {
	// Any change may be the other client's action.
	read := w.follower.read(ctx, work, b, browser.Action{Tab: w.Tab, Poll: poll}, browser.Look{Thorough: true}, *w.options.Load())
	if read.err != nil {
		return func() { w.fail(read.err) }, read.err
	}
	if read.partial {
		loop.Wake(w.again)
	}
	last, _ := w.LastAction(ctx, conn) // the page is worth showing without
	return func() { w.show(read.content, last) }, nil
}

func (w *watch) fail(err error) {
	w.pane.Clear()
	w.pane.Advice, w.pane.Remark = "The page cannot be shown. "+guard.Text(status.Explain(err)), ""
	if errors.Is(err, guard.ErrPaused) {
		w.pane.Advice = "Paused. The page shows again when cic is resumed."
	}
}

func (w *watch) show(content *reader.Content, last handover.Action) {
	before, fresh := w.pane.Content(), last.Tool != "" && !last.At.Equal(w.last.At)
	w.pane.Show(content)
	w.pane.Advice = nothingToShow
	if fresh {
		// An element that has led elsewhere is only in the page before.
		name := cmp.Or(nameOfRef(content, last.Ref), nameOfRef(before, last.Ref))
		w.last, w.told = last, describeAction(last, name)
		if control := content.Control(last.Ref); control != nil {
			w.pane.Select(control)
		}
	}
	w.pane.Remark = cmp.Or(w.told, "no action yet")
}

func nameOfRef(content *reader.Content, ref string) string {
	if content == nil || content.Control(ref) == nil {
		return ""
	}
	return content.Title(content.Control(ref))
}

func describeAction(last handover.Action, element string) string {
	words := "last action: " + strings.ReplaceAll(cmp.Or(map[string]string{
		"computer": last.Action, "navigate": "loading a page", "form_input": "filling in", "javascript_tool": "running a script",
		"file_upload": "giving a file", "upload_image": "giving a file", "handle_dialog": "answering a dialog", "cic/type": "typing",
	}[last.Tool], "a change"), "_", " ")
	if element != "" {
		words = strings.Replace(words+" on", "filling in on", "filling in", 1) + " “" + draw.Cut(guard.Line(element), 40) + "”"
	}
	if last.Failed {
		words += ", which failed"
	}
	return words + last.At.Local().Format(" at 15:04:05")
}

func (w *watch) title(f draw.Frame) string {
	title := f.Paint(theme.Label, " WATCHING ") + " " + f.Paint(theme.Strong, f.Safe(w.Client))
	if content := w.pane.Content(); content != nil {
		title += f.Paint(theme.Muted, " · read-only · ") + heading(f, content.Doc.Tab)
	}
	return title
}

// maskedWatch stands for the pane in a recording, since the tab is outside the group.
type maskedWatch struct{}

func (maskedWatch) Fit(_, _ int) {}

func (maskedWatch) Move(int) {}

func (maskedWatch) View(f draw.Frame) (title, note string, lines []string) {
	return f.Paint(theme.Label, " WATCHING "), "", f.Paragraph(theme.Muted, "░░░░ Another client's page is hidden in a recording.")
}

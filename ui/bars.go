package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/browser"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// The bars are the lines around the panes: the header, the status line and the footer.

const statusRows = 3

// headerFlags are the states that the user must not lose sight of.
type headerFlags struct {
	Recording, RecordingHeld, Paused bool
	// Saving says how far the outputs of a recording have come.
	Saving string
}

// header draws the top line.
func header(env view.Env, flags headerFlags) string {
	f := env.Display.Frame(env.Panes.Width, 1)
	right := ""
	if flags.RecordingHeld {
		right += f.Paint(theme.Warning, "‖ REC paused") + " "
	} else if flags.Recording {
		right += f.Paint(theme.Bad, "● REC") + " "
	}
	if flags.Saving != "" {
		right += f.Paint(theme.Accent, draw.Cut(f.Safe(flags.Saving), f.W/3)) + " "
	}
	if flags.Paused {
		right += f.Paint(theme.Label, " PAUSED ") + " "
	}
	if f.FullURLs {
		right += f.Paint(theme.Warning, "full URLs") + " "
	}
	right += strings.Join(viewNames(env), "") + " "
	return draw.Spread(" "+f.Paint(theme.Strong, "cic")+"  "+connectionState(f, env.Link), right, f.W)
}

// viewAt finds the view whose name stands at a column of the header.
func viewAt(env view.Env, column int) (view.ID, bool) {
	end := env.Panes.Width - 1
	for id, name := range slices.Backward(viewNames(env)) {
		start := end - draw.Width(name)
		if column >= start && column < end {
			return view.ID(id), true
		}
		end = start
	}
	return 0, false
}

func viewNames(env view.Env) (names []string) {
	f := env.Display.Frame(env.Panes.Width, 1)
	for id, v := range env.Panes.Views() {
		key, active := env.Actions.Get("view-"+strings.ToLower(v.Name())).KeyName(), view.ID(id) == env.Panes.Active()
		switch {
		case active && f.Colour():
			names = append(names, f.Paint(theme.Badge, " "+key+" "+v.Name()+" "))
		case active:
			names = append(names, f.Paint(theme.Badge, "["+key+" "+v.Name()+"]"))
		case f.W < 70:
			names = append(names, " "+f.Paint(theme.Key, key)+" ")
		default:
			names = append(names, " "+f.Paint(theme.Key, key)+" "+v.Name()+" ")
		}
	}
	return names
}

func connectionState(f draw.Frame, l *link.Link) string {
	role, symbol, detail := theme.Good, "●", cmp.Or(l.Server().Title, l.Server().Name)
	switch state, _ := l.State(); {
	case state == link.Connecting:
		role, symbol, detail = theme.Warning, "○", "connecting"
	case state == link.Idle:
		return f.Paint(theme.Muted, "○ not connected")
	case state == link.Held:
		role, symbol, detail = theme.Warning, "?", "outcome unknown"
	case state == link.NoBrowser:
		role, symbol, detail = theme.Bad, "✗", "not connected"
	case state == link.Down:
		role, symbol, detail = theme.Bad, "✗", "disconnected"
	case l.ReadError() != nil:
		role, symbol, detail = theme.Warning, "⚠", "poll failed: "+status.Reworded(l.ReadError().Error())
	}
	text := f.Paint(role, symbol+" "+f.Safe(l.Name()))
	if role == theme.Good {
		role = theme.Muted
	}
	if detail != "" {
		text += f.Paint(role, " · "+f.Safe(detail))
	}
	return text
}

// statusLines gives at least one row. Rows beyond the first cover the bottom of the panes. The offer, which may be
// empty, is a way to the user's own browser.
func statusLines(env view.Env, f draw.Frame, offer string) []string {
	line, l := *env.Status, env.Link
	state, err := l.State()
	progress, _ := env.Panes.Progress()
	hasOffer := offer != "" && progress == ""
	switch job := l.Jobs().Running(); {
	case job != nil && (line.Text == "" || job.Took() > 300*time.Millisecond):
		line = status.Line{Role: theme.Accent, Text: draw.Spinner() + " " + job.Label + "…"}
		if progress := job.Progress(); progress != nil {
			line.Text += " " + draw.Cut(f.Safe(progress.String()), f.W/3) + env.Say(" · {cancel} abandons it")
		} else if job.Took() > time.Second {
			line.Text += env.Say(fmt.Sprintf(" %.0f s · {cancel} abandons it", job.Took().Seconds()))
		}
	case line.Text != "":
	case state == link.Held:
		doubt := err.Error()
		if active := env.Panes.Active(); active != view.Tools && active != view.Log {
			doubt = strings.TrimSuffix(status.Sentence(status.Reworded(doubt)), ".")
		}
		line = status.Line{Role: theme.Warning, Text: "? " + doubt + env.Say(". Check the browser, then press {reconnect} to reconnect.")}
	case state == link.NoBrowser:
		line = status.Line{Role: theme.Bad, Text: "✗ " + browser.Hint(err) + env.Say(" {reconnect} tries again; {bridge} switches bridge.")}
	case hasOffer && (state != link.Down || env.Panes.OnScreen(view.GroupPane)):
		line = status.Line{Role: theme.Key, Text: offer}
	case state == link.Down && (len(l.Group()) > 0 || !env.Panes.OnScreen(view.GroupPane)):
		line = status.Line{Role: theme.Bad, Text: "✗ " + status.Sentence(err.Error())}
		if l.Awaiting() {
			line.Text += " Waiting for the browser."
		}
		line.Text += env.Say(" {reconnect} reconnects; {bridge} switches bridge; {doctor} diagnoses.")
	default:
		line = status.Line{Role: theme.Accent, Text: progress}
	}
	rows := f.Paragraph(line.Role, f.Safe(line.Text))
	return rows[:min(len(rows), statusRows)]
}

// footer lists the view's own actions and then the general ones. The most general always stay in sight.
func footer(env view.Env) []draw.Hint {
	home, focused := env.Panes.ActiveView().Name(), env.Panes.Focused()
	var first, rest, kept []draw.Hint
	for _, a := range *env.Actions {
		hasHint := a.Short != "" || a.Hint != nil
		if (a.Scope|a.Borrows)&focused == 0 || len(a.Keys) == 0 || !hasHint {
			continue
		}
		if owner, _ := env.Actions.Find(a.Keys[0], focused); owner.ID != a.ID {
			continue
		}
		hint, place := draw.Hint{Key: a.KeyName(), Does: a.Short}, action.Usual
		if a.Hint != nil {
			hint.Does, place = a.Hint()
		}
		hidden := hint.Does == "" || place == action.Hidden
		switch {
		case hidden || place != action.Always && a.Reason() != "":
		case place == action.Kept:
			hint.Kept = true
			kept = append(kept, hint)
		case place == action.First:
			first = slices.Insert(first, 0, hint)
		case a.Section == home && focused&view.ResultPanes == 0:
			first = append(first, hint)
		case !view.General(a) || a.Section == action.Everywhere:
			rest = append(rest, hint)
		}
	}
	return slices.Concat(first, rest, kept)
}

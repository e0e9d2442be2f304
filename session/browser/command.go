package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session"
	"cic/session/internal/target"
)

// Command is an action as a script asks for it. It waits for the requests that it begins.
type Command struct {
	Action
	// Target stands in for Ref. It is a ref, a name, a role with a name, or a CSS selector.
	Target string
	// StartTarget is the same for where a DragOnto starts.
	StartTarget string
	// Wait is how long the target may take to come or, for AwaitGone, to go. Zero means five seconds.
	Wait time.Duration
	// These narrow a ReadOutline: to controls, to what has changed since the last one, to what is in sight, and to
	// links without their addresses.
	Interactive, Changed, Viewport, Brief bool
	// For a Screenshot, Refs has the controls' refs drawn on it, and WholePage goes beyond the viewport. PNG asks
	// for that format, where the bridge has a choice.
	Refs, WholePage, PNG bool
	// Default has an AcceptDialog give a prompt its default answer, in place of Text.
	Default bool
	// Always makes the answer to a dialog a standing one, and Leave has that leave a page which asks first.
	Always, Leave bool
	// Button is that of a MouseStep, and Point its x and y, if it has any.
	Button string
	Point  []float64
}

// Check says why the command's Target is not valid.
func (c Command) Check() error { return target.Check(c.Target) }

// Run carries out a command. What the bridge cannot do is a tool error, since trying again would not help.
func (b *Browser) Run(ctx context.Context, c Command) (Report, error) {
	if c.Wait == 0 {
		c.Wait = target.Wait
	}
	if b.takesTargets() {
		return b.runBuiltin(ctx, c)
	}
	switch {
	case slices.Contains([]Verb{DragOnto, MouseStep, AskDialogs, ClearSiteData}, c.Verb), c.Always,
		c.Changed || c.Viewport || c.Refs || c.WholePage || c.Target != "" && (c.Verb == ReadOutline || c.Verb == Screenshot):
		return Report{}, session.ToolError.Errorf("only the built-in bridge can do that")
	case c.Verb == ReadOutline && c.Interactive:
		return b.listControls(ctx, c.Tab)
	case c.Verb == ScrollOn && (c.Text == "up" || c.Text == "down"):
		c.Verb, c.X, c.Y = Scroll, 300, 300
	case c.Verb == ScrollOn:
		c.Verb, c.Text = Evaluate, fmt.Sprintf("scrollTo(0, %s)", map[string]string{"start": "0", "end": "1e9"}[c.Text])
	case c.Verb == UploadMany && !strings.Contains(c.Text, "\n"):
		c.Verb = Upload
	}
	if c.Target == "" {
		return b.doIfAble(ctx, c.Action)
	}
	e, err := b.find(ctx, c)
	if err != nil {
		return Report{}, err
	}
	return b.actOn(ctx, e, c.Action)
}

func (b *Browser) doIfAble(ctx context.Context, action Action) (Report, error) {
	if lack := b.Lacks(action.Verb); lack != "" {
		return Report{}, session.ToolError.Errorf("%s", lack)
	}
	return b.Do(ctx, action)
}

// runBuiltin leaves the search to the host. A long wait is split into short calls, so that a pause or a new rule ends it.
func (b *Browser) runBuiltin(ctx context.Context, c Command) (Report, error) {
	tool, arguments := commandCall(c)
	if tool == "" {
		return b.doIfAble(ctx, c.Action)
	}
	arguments["tabId"] = c.Tab
	for deadline, left := time.Now().Add(c.Wait), c.Wait; ; left = time.Until(deadline) {
		timeout := max(0, min(left, target.Wait))
		if c.Target != "" {
			arguments["target"], arguments["timeout"] = c.Target, timeout.Round(time.Millisecond).Seconds()
		}
		report, err := b.send(ctx, c.Action, one(tool, arguments))
		if report.Result == nil || report.Result.Meta["cic/timedOut"] == nil {
			return report, err
		}
		if timeout >= left {
			report.Text = strings.Replace(report.Text, " "+timeout.Round(time.Millisecond).String(), " "+c.Wait.String(), 1)
			return report, session.ToolError.Errorf("%s", report.Text)
		}
	}
}

// commandCall spells a command for the built-in bridge, but for its tab and its target.
func commandCall(c Command) (tool string, arguments args) {
	switch c.Verb {
	case Click, DoubleClick, RightClick, Hover, Focus, Reveal:
		names := map[Verb]string{Click: "left_click", DoubleClick: "double_click", RightClick: "right_click", Hover: "hover", Focus: "focus", Reveal: "scroll_to"}
		return "computer", args{"action": names[c.Verb]}
	case DragOnto:
		return "computer", args{"action": PointerAction(c.Verb), "start_target": c.StartTarget}
	case Type, Press:
		return "computer", args{"action": map[Verb]string{Type: "type", Press: "key"}[c.Verb], "text": c.Text}
	case Fill:
		return "form_input", args{"value": c.Text}
	case Choose, Tick:
		return "form_input", args{"value": c.Text, "only": map[Verb]string{Choose: "select", Tick: "box"}[c.Verb]}
	case Submit:
		return "form_input", args{"value": c.Text, "submit": true}
	case ChooseMany:
		return "form_input", args{"value": linesOf(c.Text), "only": "select"}
	case UploadMany:
		return "file_upload", args{"paths": linesOf(c.Text)}
	case Await, AwaitGone:
		return "wait_for", args{"gone": c.Verb == AwaitGone}
	case ReadOutline:
		filter := "all"
		if c.Interactive {
			filter = "interactive"
		}
		return "read_page", args{"filter": filter, "depth": 200, "max_chars": wholePage, "changed": c.Changed, "viewport": c.Viewport, "brief": c.Brief}
	case Screenshot:
		format := "jpeg"
		if c.PNG {
			format = "png"
		}
		if c.WholePage || c.Target != "" {
			return "screenshot", args{"refs": c.Refs, "format": format}
		}
		return "computer", args{"action": "screenshot", "refs": c.Refs, "format": format}
	case AcceptDialog, DismissDialog, AskDialogs:
		return "handle_dialog", dialogArguments(c)
	case MouseStep:
		arguments = args{"action": "mouse_" + c.Text, "button": c.Button}
		if c.Point != nil {
			arguments["coordinate"] = c.Point
		}
		return "computer", arguments
	case ClearSiteData:
		return "clear_site_data", args{"reason": c.Text}
	default:
		return "", nil
	}
}

func dialogArguments(c Command) args {
	arguments := args{"action": map[Verb]string{AcceptDialog: "accept", DismissDialog: "dismiss", AskDialogs: "ask"}[c.Verb]}
	if c.Verb == AcceptDialog && !c.Default {
		arguments["text"] = c.Text
	}
	if c.Always {
		arguments["always"], arguments["leave"] = true, c.Leave
	}
	return arguments
}

func linesOf(text string) []string {
	return append([]string{}, strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })...)
}

// actOn does on another bridge what the built-in one does by itself once it has found the element.
func (b *Browser) actOn(ctx context.Context, e Element, a Action) (Report, error) {
	a.Ref, a.Private = e.Ref, a.Private || a.Verb == Fill && e.IsPassword()
	name := describe(e).String()
	_, likeClaude := b.dialect.(claude)
	switch {
	case a.Verb == Await:
		return Report{Text: "Found " + name}, nil
	case a.Verb == AwaitGone:
		return Report{Text: "It is gone."}, nil
	case slices.Contains(e.States, "disabled") && a.Verb != Hover && a.Verb != Reveal:
		return Report{}, session.ToolError.Errorf("%s is disabled", name)
	case a.Verb == Tick && !describe(e).IsBox():
		return Report{}, session.ToolError.Errorf("%s is no checkbox or radio button", name)
	case a.Verb == Choose && e.Role != "combobox" && e.Role != "listbox":
		return Report{}, session.ToolError.Errorf("%s is no list of options", name)
	case a.Verb == Tick && likeClaude: // its outline does not tell a box's state
	case a.Verb == Tick && slices.Contains(e.States, "checked") == (a.Text == "true"):
		return Report{Text: name + " is so already"}, nil
	case a.Verb == Tick:
		a.Verb = Click
	case a.Verb == Fill && e.Options != nil:
		a.Verb = Choose
	case a.Verb == Upload && b.Lacks(CancelUpload) == "" && !likeClaude: // its upload answers a file chooser
		if report, err := b.Do(ctx, Action{Verb: Click, Tab: a.Tab, Ref: a.Ref}); err != nil {
			return report, err
		}
	}
	if i := slices.IndexFunc(e.Options, func(o Option) bool { return strings.EqualFold(o.Label, a.Text) }); i >= 0 && a.Verb == Choose {
		a.Text = e.Options[i].Value
	}
	report, err := b.doIfAble(ctx, a)
	if err == nil && !likeClaude { // these answer with code, or with the whole page
		report.Text = "Done: " + name
	}
	return report, err
}

func (b *Browser) listControls(ctx context.Context, tab int64) (Report, error) {
	page, report, err := b.Outline(ctx, Action{Tab: tab})
	var lines []string
	for _, e := range page.Elements {
		if described := describe(e); described.IsControl() {
			lines = append(lines, strings.Join(append([]string{described.String()}, e.States...), " "))
		}
	}
	if err != nil {
		return report, err
	}
	return Report{Text: strings.Join(lines, "\n")}, nil
}

package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
)

type dialogArgs struct {
	onTab
	Action string  `json:"action" required:"true" enum:"accept dismiss status ask" doc:"Press OK, press Cancel, only look, or take a standing answer back."`
	Text   *string `json:"text" doc:"The answer to a prompt. Without it, the prompt's default is sent."`
	Always bool    `json:"always" doc:"Make it a standing answer, given to this tab's dialogs as they open. Replies tell of each."`
	Leave  bool    `json:"leave" doc:"With accept and always: also leave a page that asks first, which loses its unsaved work."`
}

func handleDialog(ctx context.Context, c *call, a dialogArgs) error {
	switch answers := a.Action == "accept" || a.Action == "dismiss"; {
	case a.Always && !answers:
		return errors.New("always goes with accept or dismiss")
	case a.Leave && (!a.Always || a.Action != "accept"):
		return errors.New("leave goes with accept and always")
	case a.Always:
		return answerAlways(ctx, c, a)
	case answers:
		return answerDialog(ctx, c, a, "")
	case a.Action == "ask":
		c.tab.Standing.Set(nil)
		c.say("This tab's dialogs wait for an answer.")
	default:
		sayDialogStatus(c)
	}
	return nil
}

func sayDialogStatus(c *call) {
	text := "No dialog is open."
	if c.result.Meta.Dialog = c.tab.Dialog(); c.result.Meta.Dialog != nil {
		text = c.result.Meta.Dialog.Error()
	} else if c.tab.Input.WantsFile() {
		c.result.Meta.Effects.FileChooser = true
		text += " " + chooserOpen
	}
	c.say("%s", strings.TrimSpace(text+"\n"+c.tab.Standing.String()))
}

func answerAlways(ctx context.Context, c *call, a dialogArgs) error {
	// Dialogs are heard only while the debugger is attached.
	err := c.tab.Do(ctx, func(context.Context) error { return nil })
	open, _ := errors.AsType[*page.Dialog](err)
	if err != nil && open == nil {
		return err
	}
	consent, group := c.consent, c.Group
	answer := &page.StandingAnswer{Accept: a.Action == "accept", Text: a.Text, Leave: a.Leave, Filter: privacy.From(ctx), Paused: func() bool { return consent.Paused(group) }}
	c.tab.Standing.Set(answer)
	if open != nil && answer.Covers(open) {
		return answerDialog(ctx, c, a, "\n"+c.tab.Standing.String())
	}
	sayDialogStatus(c)
	return nil
}

func answerDialog(ctx context.Context, c *call, a dialogArgs, more string) error {
	dialog, effects, err := c.tab.AnswerDialog(ctx, a.Action == "accept", a.Text)
	if err == nil {
		c.tell(ctx, describeAnswer(ctx, page.Answered{Dialog: dialog, Accepted: a.Action == "accept"})+more, effects)
	}
	return err
}

func describeAnswer(ctx context.Context, a page.Answered) string {
	verb := "Dismissed"
	if a.Accepted {
		verb = "Accepted"
	}
	return fmt.Sprintf("%s the dialog (%s): %q", verb, a.Dialog.Type, a.Dialog.Filtered(privacy.From(ctx)).Message)
}

// standingAnswers tells, once, what the tab's standing answer has done.
func standingAnswers(ctx context.Context, tab *page.Tab) (lines []string) {
	answered, more := tab.Standing.Take()
	for _, a := range answered {
		lines = append(lines, describeAnswer(ctx, a)+", by the standing answer")
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("The standing answer also went to %s.", count(more, "more dialog")))
	}
	return lines
}

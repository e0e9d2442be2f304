package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"cic/cmd/internal/currenttab"
	"cic/session"
	"cic/session/browser"
)

func readOpen(ctx context.Context, r *shortRun, words []string) error {
	if len(words) == 0 && r.tab == "" {
		return errors.New("open needs a URL, or --tab for a tab that is open")
	}
	r.Verb = browser.Navigate
	return asText(ctx, r, words)
}

func (r *shortRun) open(ctx context.Context, b *browser.Browser) error {
	load := r.openNew
	if r.tab != "" {
		load = r.openIn
	}
	report, err := load(ctx, b)
	if err != nil {
		return r.print(report, err)
	}
	if err := currentTabs(r.cfg, r.choice).Opened(toRemember(ctx, b, r.Tab)); err != nil {
		return fmt.Errorf("tab %d is open, but cannot be noted as the current one: %w", r.Tab, err)
	}
	if !b.Grouped() { // such bridges answer with all their tabs
		report.Text = ""
	}
	report.Text = fmt.Sprintf("The current tab is %d. %s", r.Tab, report.Text)
	if r.has("id") {
		report.Text = strconv.FormatInt(r.Tab, 10)
	}
	return r.print(report, nil)
}

func (r *shortRun) openIn(ctx context.Context, b *browser.Browser) (browser.Report, error) {
	tab, err := findTab(ctx, b, r.tab, currenttab.Tab{})
	r.Tab = tab.ID
	if err != nil || r.Text == "" {
		return browser.Report{}, err
	}
	return b.Run(ctx, r.Command)
}

// openNew leaves no current tab if the page does not load, so that a script's next command cannot reach the last page.
func (r *shortRun) openNew(ctx context.Context, b *browser.Browser) (report browser.Report, err error) {
	r.Tab, report, err = r.openTab(ctx, b, r.Text)
	if err == nil {
		return report, nil
	}
	_ = currentTabs(r.cfg, r.choice).Opened(currenttab.Tab{}) // the failure to open is the one to report
	if r.Tab == 0 {
		return report, err
	}
	err = afterOpening(err)
	aside := fmt.Sprintf("tab %d was left open", r.Tab)
	if session.OutcomeOf(err) != session.Unknown {
		aside = closeOwnTab(ctx, b, r.Tab)
	}
	if aside != "" {
		err = session.OutcomeOf(err).Errorf("%w; %s", err, aside)
	}
	return report, err
}

func (r *shortRun) close(ctx context.Context, b *browser.Browser) error {
	report, err := r.onTab(ctx, b, func(id int64) (browser.Report, error) {
		r.Tab = id
		group, err := b.Group(ctx)
		if err != nil {
			return browser.Report{}, session.NotSent.Errorf("cannot list the tabs: %w", err)
		}
		if hazard := b.CloseHazard(group, id); hazard != "" {
			return browser.Report{}, session.ToolError.Errorf("%s", hazard)
		}
		if !slices.ContainsFunc(group, func(tab browser.Tab) bool { return tab.ID == id }) {
			return browser.Report{}, session.ToolError.Errorf("%w", browser.ErrNoSuchTab)
		}
		return b.Run(ctx, r.Command)
	})
	report.Text = fmt.Sprintf("Closed tab %d.", r.Tab)
	return r.print(report, err)
}

package page

import (
	"context"
	"time"

	"cic/session/internal/privacy"
)

// printScript tells when a page begins and ends printing. The browser reports no such dialog, and the page answers
// nothing while one is open.
const printScript = `for (const type of ["beforeprint", "afterprint"]) addEventListener(type, () => globalThis.` + changeBinding + `?.(type))`

// printLimit tells a dialog from printing that needs nobody, as in a browser without a window.
const printLimit = 500 * time.Millisecond

// heard takes in a call of the binding, with the tab's state locked.
func (t *Tab) heard(payload string) {
	switch payload {
	case "beforeprint":
		t.printStarted = time.Now()
		time.AfterFunc(printLimit, func() { t.update(t.noticePrintDialog) })
	case "afterprint":
		t.printStarted, t.printing = time.Time{}, false
		t.announce(ContentChanged)
	case "":
		t.announce(ContentChanged)
	default:
		typed := decode[struct {
			Field, Value string
			Done         bool
		}]([]byte(payload))
		t.pool.Typed.Typing(typed.Field, typed.Value, typed.Done)
	}
}

func (t *Tab) noticePrintDialog() {
	overdue := !t.printStarted.IsZero() && time.Since(t.printStarted) >= printLimit
	if t.attached && !t.savingPDF && overdue {
		t.printing = true
		t.interrupt(errPrinting)
	}
}

// Paper is a sheet, in inches.
type Paper struct {
	Width, Height float64
	Landscape     bool
}

// PDF prints the page.
func (t *Tab) PDF(ctx context.Context, paper Paper) ([]byte, error) {
	// On paper a frame lies somewhere else, and may be shown though the screen does not show it.
	if s := privacy.From(ctx); s.HasRules() {
		frames, err := t.Frames.allFrames(ctx)
		if err != nil {
			return nil, err
		}
		for _, f := range frames {
			if s.Hides(f.URL) {
				return nil, ErrHiddenFrame
			}
		}
	}
	if err := t.Pictures.admitPDF(ctx); err != nil {
		return nil, err
	}
	var reply struct{ Data []byte }
	t.update(func() { t.savingPDF = true })
	defer t.update(func() { t.savingPDF = false })
	err := t.call(ctx, "", "Page.printToPDF", object{"paperWidth": paper.Width, "paperHeight": paper.Height, "landscape": paper.Landscape, "printBackground": true}, &reply)
	return reply.Data, err
}

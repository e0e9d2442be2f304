package page

import "time"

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
	default:
		t.announce(ContentChanged)
	}
}

func (t *Tab) noticePrintDialog() {
	if t.attached && !t.savingPDF && !t.printStarted.IsZero() && time.Since(t.printStarted) >= printLimit {
		t.printing = true
		t.interrupt(errPrinting)
	}
}

package demo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/screen"
)

// These are set for a recorded program: the folder of its Mailbox, and whether the browser is filmed.
const (
	mailboxVariable = "CIC_RECORDING_MAILBOX"
	browserVariable = "CIC_RECORDING_BROWSER"
)

// Page is the browser's tab at one moment.
type Page struct {
	// Picture is a JPEG or a PNG. Without one, Missing says why.
	Picture          []byte
	Address, Missing string
	// Click, if set, is where the page has just been clicked, in shares of the picture's width and height.
	Click *[2]float64
}

// Picture is the real picture behind some cells of half-blocks.
type Picture struct {
	Data  []byte
	Cells image.Rectangle
}

// ShowPage takes the browser's tab as it is now.
func (r *Recorder) ShowPage(page Page) {
	_ = r.locked(func() { // the error is kept for Close
		shown := screen.Page{Address: screen.Printable(page.Address), Missing: screen.Printable(page.Missing)}
		if page.Picture != nil {
			shown.Picture = reuse(page.Picture, r.extras.Page.Picture)
		}
		if page.Click != nil && r.hiddenSince.IsZero() {
			r.err = cmp.Or(r.err, r.pictures.Click(r.elapsed(), screen.Spot{X: page.Click[0], Y: page.Click[1]}))
		}
		r.extras.Page = shown
		r.saveExtras()
	})
}

// ShowPictures takes all the pictures that are on the screen now.
func (r *Recorder) ShowPictures(pictures []Picture) {
	_ = r.locked(func() { // the error is kept for Close
		var earlier []*screen.Picture
		for _, inlay := range r.extras.Inlays {
			earlier = append(earlier, inlay.Picture)
		}
		r.extras.Inlays = nil
		for _, picture := range pictures {
			r.extras.Inlays = append(r.extras.Inlays, screen.Inlay{Picture: reuse(picture.Data, earlier...), Cells: picture.Cells})
		}
		r.saveExtras()
	})
}

// reuse keeps a picture that has not changed from being written again.
func reuse(data []byte, earlier ...*screen.Picture) *screen.Picture {
	if i := slices.IndexFunc(earlier, func(p *screen.Picture) bool { return p != nil && bytes.Equal(p.Data, data) }); i >= 0 {
		return earlier[i]
	}
	return &screen.Picture{Data: data}
}

func (r *Recorder) saveExtras() {
	if r.hiddenSince.IsZero() && r.err == nil {
		shown := *r.extras
		shown.Page.Address = r.redactor.Text(shown.Page.Address)
		r.err = r.pictures.Add(r.elapsed(), shown)
		r.pictured = r.pictured || shown.Page.Picture != nil || len(shown.Inlays) > 0
	}
}

// Mailbox is how a recorded program hands pictures to its recorder: a folder in which it leaves a file for each.
type Mailbox string

// FindMailbox returns that of the recording in which this program runs, or "", and whether the browser is filmed in it.
func FindMailbox(getenv func(string) string) (mailbox Mailbox, filming bool) {
	return Mailbox(getenv(mailboxVariable)), getenv(mailboxVariable) != "" && getenv(browserVariable) != ""
}

type letter struct {
	Page     *Page
	Pictures *[]Picture
}

// ShowPage is that of the Recorder.
func (m Mailbox) ShowPage(page Page) { m.post(letter{Page: &page}) }

// ShowPictures is that of the Recorder.
func (m Mailbox) ShowPictures(pictures []Picture) {
	m.post(letter{Pictures: new(append([]Picture{}, pictures...))})
}

// post drops what it cannot write, since the recording may have ended before the program.
func (m Mailbox) post(l letter) {
	data, _ := json.Marshal(l) // bytes and numbers always encode
	path := filepath.Join(string(m), fmt.Sprintf("%020d-%d", time.Now().UnixNano(), os.Getpid()))
	if m != "" && os.WriteFile(path, data, 0o600) == nil {
		_ = os.Rename(path, path+".json")
	}
}

func (m Mailbox) deliver(to *Recorder) {
	entries, _ := os.ReadDir(string(m)) // it is our own
	for _, entry := range entries {
		if path := filepath.Join(string(m), entry.Name()); strings.HasSuffix(path, ".json") {
			var l letter
			data, err := os.ReadFile(path)
			if errors.Join(err, json.Unmarshal(data, &l), os.Remove(path)) != nil {
				continue
			}
			if l.Page != nil {
				to.ShowPage(*l.Page)
			}
			if l.Pictures != nil {
				to.ShowPictures(*l.Pictures)
			}
		}
	}
}

// film passes the mailbox's letters to the recorder until stop is called. With the browser, it runs `cic demo film` in the
// recorded program's environment, which sees the same browsers and rules as that does.
func (s *environment) film(to *Recorder, browser bool) (stop func(), err error) {
	endCamera := func() {}
	if browser {
		camera, err := s.command("cic", "demo", "film")
		if err != nil {
			return func() {}, err
		}
		input, err := camera.StdinPipe()
		if err := cmp.Or(err, camera.Start()); err != nil {
			return func() {}, err
		}
		endCamera = func() { _, _ = input.Close(), camera.Wait() }
	}
	ending, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for tick := time.Tick(pollInterval); ; s.mailbox.deliver(to) {
			select {
			case <-tick:
			case <-ending:
				s.mailbox.deliver(to)
				return
			}
		}
	}()
	return func() {
		endCamera()
		close(ending)
		<-ended
	}, nil
}

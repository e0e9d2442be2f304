package demo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cic/demo/internal/tape"
)

// These are set for a recorded program: the folder of its Mailbox, and whether the browser is filmed.
const (
	mailboxVariable = "CIC_RECORDING_MAILBOX"
	browserVariable = "CIC_RECORDING_BROWSER"
)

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
		_ = os.Rename(path, path+".json") // a letter need not outlast a crash, so it is not worth a sync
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
func (s *environment) film(to *Recorder, settings tape.Settings) (stop func(), err error) {
	endCamera := func() {}
	if settings.Browser != "" {
		camera, err := s.command("cic", "demo", "film", fmt.Sprint("--zoom=", settings.BrowserZoom))
		if err != nil {
			return func() {}, err
		}
		input, err := camera.StdinPipe()
		if err == nil {
			err = camera.Start()
		}
		if err != nil {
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

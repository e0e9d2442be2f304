package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/builtin/internal/pdf"
	"cic/session/internal/tree"
)

const (
	// pdfLimit is how long a PDF is read. The pages after that are left out.
	pdfLimit = 2 * time.Minute
	// pdfWait is how long a call waits for that, and pdfGlance how long a patch does, whose reader will ask again.
	pdfWait   = 20 * time.Second
	pdfGlance = 300 * time.Millisecond
)

var errPDFUnderWay = errors.New("the PDF is still being read; try again")

// pdfText is the reading of a document's PDF, which may outlast a call. Its file and err are set when done is closed.
type pdfText struct {
	done chan struct{}
	file *pdf.File
	err  error
}

// withPDFText replaces the agent's account of the browser's viewer, which has no text, by that of its file.
func (r *treeReader) withPDFText(ctx context.Context, doc *document, read reading) (reading, error) {
	var frame tree.Frame
	if err := fastjson.Unmarshal([]byte(read.Frame), &frame); err != nil {
		return read, err
	}
	if doc.pdf == nil {
		if err := r.startPDF(ctx, doc, frame.URL); err != nil {
			return read, err
		}
	}
	wait := pdfWait
	if r.following != nil {
		wait = pdfGlance
	}
	select {
	case <-doc.pdf.done:
		doc.pdf.fill(&frame)
	case <-time.After(wait):
		if r.following == nil {
			return read, errPDFUnderWay
		}
		frame.SetContent(pdf.Notice("Reading the PDF…"))
		frame.Cut, frame.Partial = true, true
	case <-ctx.Done():
		return read, context.Cause(ctx)
	}
	encoded, err := fastjson.Marshal(frame)
	return reading{Frame: string(encoded)}, err
}

func (t *pdfText) fill(frame *tree.Frame) {
	name, _ := url.PathUnescape(path.Base(frame.URL[:strings.IndexAny(frame.URL+"?", "?#")]))
	frame.Title, frame.Partial = name, false
	if t.err != nil {
		frame.SetContent(pdf.Notice(fmt.Sprintf("This PDF cannot be read: %v.", t.err)))
		return
	}
	frame.SetContent(t.file.Nodes())
	frame.Title, frame.Cut = cmp.Or(t.file.Title, name), t.file.Cut()
}

func (r *Reader) startPDF(ctx context.Context, doc *document, address string) error {
	var fetched struct {
		Data    []byte
		Failure string
	}
	text := &pdfText{done: make(chan struct{})}
	if file, err := url.Parse(address); err == nil && file.Scheme == "file" { // which no script may fetch
		fetched.Data, text.err = readStart(file.Path, pdf.MaxBytes+1)
	} else if err := r.frames.ask(ctx, doc, &fetched, "pdfFile", pdf.MaxBytes+1); err != nil {
		return err
	} else if fetched.Failure != "" {
		text.err = errors.New(fetched.Failure)
	}
	doc.pdf = text
	go func() {
		defer close(text.done)
		r.pool.readingPDF.Lock()
		defer r.pool.readingPDF.Unlock()
		if text.err == nil && !r.frames.current(doc) {
			text.err = errDocumentGone
		}
		if text.err == nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pdfLimit)
			defer cancel()
			text.file, text.err = pdf.Read(ctx, fetched.Data)
		}
	}()
	return nil
}

// readStart reads up to so many bytes of the file at a URL's path.
func readStart(urlPath string, most int64) ([]byte, error) {
	if onDrive := strings.TrimPrefix(urlPath, "/"); filepath.VolumeName(onDrive) != "" {
		urlPath = onDrive
	}
	file, err := os.Open(urlPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, most))
}

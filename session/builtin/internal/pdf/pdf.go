// Package pdf reads the text of a PDF as the nodes of a page.
//
// PDFium does the reading. It runs as WebAssembly, with no files and no network, so a hostile file harms nothing.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 32 << 20
	// maxCharacters is about a thousand full pages.
	maxCharacters = 3_000_000
	// maxMemory is PDFium's, in WebAssembly's pages of 64 KiB.
	maxMemory = 8192
	// fewPages are read by the interpreter sooner than PDFium could be compiled.
	fewPages = 4
	// headerBytes is how far into a file its header may lie.
	headerBytes = 1024
)

var (
	errLocked  = errors.New("it is locked with a password")
	errNoPDF   = errors.New("asked for it again, the site sends something else")
	errDamaged = errors.New("it is damaged")
)

// File is the text of a PDF.
type File struct {
	Title string
	// pages holds the lines of those that were read, and count is the number of all.
	pages [][]line
	count int
}

// Cut reports whether the file goes on after what was read.
func (f *File) Cut() bool { return len(f.pages) < f.count }

// Read takes from half a second to many. If the context ends, it returns the pages up to there.
func Read(ctx context.Context, data []byte) (*File, error) {
	switch {
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	case !bytes.Contains(data[:min(len(data), headerBytes)], []byte("%PDF-")):
		return nil, errNoPDF
	}
	f, err := readWith(ctx, wazero.NewRuntimeConfigInterpreter(), data, fewPages)
	if err != nil || f.count <= fewPages {
		return f, err
	}
	return readWith(experimental.WithCompilationWorkers(ctx, runtime.NumCPU()), wazero.NewRuntimeConfig(), data, f.count)
}

// readWith only counts the pages of a file that has more than the most.
func readWith(ctx context.Context, config wazero.RuntimeConfig, data []byte, mostPages int) (*File, error) {
	config = config.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: config.WithCloseOnContextDone(true).WithMemoryLimitPages(maxMemory),
	})
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	engine, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return nil, errLocked
	case err != nil:
		return nil, errDamaged
	}
	return reader{engine, opened.Document}.file(mostPages)
}

type reader struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func (r reader) file(mostPages int) (*File, error) {
	pages, err := r.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil {
		return nil, err
	}
	f := &File{count: pages.PageCount}
	if title, err := r.engine.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: "Title"}); err == nil {
		f.Title = title.Value
	}
	if f.count > mostPages {
		return f, nil
	}
	if err := r.addPages(f); err != nil && len(f.pages) == 0 { // or else the file says that it is cut
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return f, nil
}

func (r reader) addPages(f *File) error {
	for total := 0; f.Cut() && total < maxCharacters; {
		characters, err := r.page(len(f.pages))
		if err != nil {
			return err
		}
		f.pages, total = append(f.pages, linesOf(characters)), total+len(characters)
	}
	return nil
}

// page returns a page's characters, in the order in which PDFium would copy them.
func (r reader) page(index int) ([]character, error) {
	text, err := r.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: index}}})
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = r.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}) }()
	count, err := r.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return nil, err
	}
	characters := make([]character, min(max(count.Count, 0), maxCharacters))
	for i := range characters {
		code, err := r.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text.TextPage, Index: i})
		if err != nil {
			return nil, err
		}
		characters[i].code = rune(code.Unicode)
		if characters[i].isSpace() {
			continue
		}
		if box, err := r.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text.TextPage, Index: i}); err == nil {
			characters[i].rect = rect{float64(box.Rect.Left), -float64(box.Rect.Top), float64(box.Rect.Right), -float64(box.Rect.Bottom)}
		}
	}
	return characters, nil
}

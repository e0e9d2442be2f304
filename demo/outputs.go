package demo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/outfile"
	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
	"cic/demo/internal/timeline"
)

// folder is the format of an output whose name ends in a slash.
const folder = "/"

func formatOf(path string) string {
	if path != "" && os.IsPathSeparator(path[len(path)-1]) {
		return folder
	}
	return strings.ToLower(filepath.Ext(path))
}

func isVideo(path string) bool { return formatOf(path) == ".mp4" || formatOf(path) == ".webm" }

func isAnimated(path string) bool {
	return isVideo(path) || slices.Contains([]string{".gif", ".svg", folder}, formatOf(path))
}

// checkOutput finds out now, not after a long recording, whether a file can be written.
func checkOutput(path string, extraFormats ...string) error {
	formats := slices.Concat([]string{".cast", ".gif", ".svg", ".png", ".txt"}, extraFormats, []string{".mp4", ".webm", ".ascii", ".test"})
	switch {
	case formatOf(path) == folder:
		path = filepath.Join(path, "frame")
	case !slices.Contains(formats, formatOf(path)):
		return InputError{fmt.Errorf("%s: an output must end in one of %s, or in / for a folder of frames", path, strings.Join(formats, " "))}
	case isVideo(path):
		if _, err := exec.LookPath("ffmpeg"); err != nil {
			return InputError{fmt.Errorf("%s: a video needs ffmpeg, which is not on the PATH", path)}
		}
	}
	probe, err := outfile.Create(path)
	if err != nil {
		return InputError{err}
	}
	probe.Discard()
	return nil
}

func checkOutputs(paths []string, extraFormats ...string) error {
	if len(paths) == 0 {
		return InputError{errors.New("there is nothing to write: name an output with -o FILE")}
	}
	for _, path := range paths {
		if err := checkOutput(path, extraFormats...); err != nil {
			return err
		}
	}
	return nil
}

// sink takes the frames of an output.
type sink interface {
	Add(at time.Duration, frame *screen.Frame) error
	Finish(at time.Duration) error
}

// pending is something on disk that takes its place only once it is whole.
type pending interface {
	Commit() error
	Discard()
}

// output is one that is being written. Its parts are committed in order, and discarded from the last on.
type output struct {
	path string
	sink
	parts []pending
}

func (o *output) discard() {
	for _, part := range slices.Backward(o.parts) {
		part.Discard()
	}
}

func (f *castFile) open(o *output) error {
	paced := &animation{interval: time.Second / time.Duration(f.window.Framerate), length: f.length + lastFrameStays}
	o.sink = paced
	if formatOf(o.path) == folder {
		frames, err := outfile.CreateFolder(o.path)
		if err != nil {
			return err
		}
		o.parts = append(o.parts, frames)
		paced.sink, err = picture.NewFrames(frames.Add, &f.window)
		return err
	}
	to, err := outfile.Create(o.path)
	if err != nil {
		return err
	}
	o.parts = append(o.parts, to)
	switch format := formatOf(o.path); format {
	case ".cast":
		o.sink, err = f.newCastSink(to, o)
	case ".gif":
		paced.sink, err = picture.NewGIF(to, &f.window)
	case ".svg":
		paced.sink = picture.NewSVG(to, &f.window, paced.length)
	case ".mp4", ".webm":
		var video *picture.Video
		video, err = picture.NewVideo(to.TemporaryPath(), format[1:], &f.window)
		if err == nil {
			paced.sink, o.parts = video, append(o.parts, video)
		}
	case ".ascii", ".test":
		o.sink = &screensSink{to: to}
	default:
		o.sink = &lastFrameSink{write: func(frame *screen.Frame) error { return writeStill(to, format, f.window, frame) }}
	}
	return outfile.Explain(o.path, err)
}

// castSink writes a cast, and the file beside it if there is anything for that.
type castSink struct {
	*cast.Writer
	extras *cast.ExtrasWriter
	beside string
	file   *outfile.Whole
	// cues loses its clicks as they are written.
	cues     timeline.Cues
	withPage bool
}

func (f *castFile) newCastSink(to io.Writer, o *output) (s *castSink, err error) {
	s = &castSink{beside: cast.ExtrasPath(o.path), cues: f.cues, withPage: f.window.Browser != ""}
	o.parts = append(o.parts, s)
	s.extras = cast.NewExtrasWriter(func() (_ io.Writer, err error) {
		s.file, err = outfile.Create(s.beside)
		return s.file, err
	}, cast.ExtrasHeader{Timestamp: f.header.Timestamp, Browser: f.window.Browser, Covered: f.covered})
	s.Writer, err = cast.NewWriter(to, cast.Header{
		Columns: f.header.Columns, Rows: f.header.Rows, Timestamp: f.header.Timestamp, Title: f.window.Title, Theme: f.window.Theme.Cast(),
	})
	return s, err
}

func (s *castSink) Add(at time.Duration, frame *screen.Frame) (err error) {
	kept := frame.Extras
	if !s.withPage {
		kept.Page = screen.Page{}
	}
	for ; s.withPage && len(s.cues.Clicks) > 0 && s.cues.Clicks[0].At <= at; s.cues.Clicks = s.cues.Clicks[1:] {
		err = errors.Join(err, s.extras.Click(s.cues.Clicks[0].At, s.cues.Clicks[0].Spot))
	}
	return errors.Join(err, s.extras.Add(at, kept), s.Writer.Add(at, frame))
}

func (s *castSink) Finish(at time.Duration) error {
	return errors.Join(writeKeys(s.extras, s.cues.Keys), s.Writer.Finish(at))
}

func writeKeys(to *cast.ExtrasWriter, keys []timeline.Key) error {
	for _, key := range keys {
		if err := to.Key(key.At, key.Name); err != nil {
			return err
		}
	}
	return nil
}

func (s *castSink) Commit() error {
	if s.file == nil {
		return removePictures(s.beside)
	}
	return s.file.Commit()
}

func (s *castSink) Discard() {
	if s.file != nil {
		s.file.Discard()
	}
}

// removePictures takes away those of a cast that has been replaced.
func removePictures(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// screensSink writes, as text, each screen that stays for a moment, and the last.
type screensSink struct {
	to             io.Writer
	shown, written string
	since          time.Duration
}

func (s *screensSink) Add(at time.Duration, frame *screen.Frame) (err error) {
	const moment = 300 * time.Millisecond
	var text strings.Builder
	for y := range frame.Rows {
		text.WriteString(frame.Line(y) + "\n")
	}
	if text.String() == s.shown {
		return nil
	}
	if at-s.since >= moment {
		err = s.Finish(at)
	}
	s.shown, s.since = text.String(), at
	return err
}

func (s *screensSink) Finish(time.Duration) (err error) {
	if s.shown != s.written {
		_, err = io.WriteString(s.to, s.shown+strings.Repeat("─", 80)+"\n")
	}
	s.written = s.shown
	return err
}

package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"io"
	"os/exec"
	"strings"
	"time"

	"cic/demo/internal/screen"
)

// Steady writes frames at a steady rate, repeating each for as long as it stays.
type Steady struct {
	canvas *canvas
	// write is told whether the canvas has changed since it was last called.
	write   func(changed bool) error
	changed bool
	written int
}

// Add shows a frame from a time on.
func (s *Steady) Add(at time.Duration, frame *screen.Frame) error {
	if s.canvas.shown != nil {
		if err := s.Finish(at); err != nil {
			return err
		}
	}
	s.changed = !s.canvas.paint(frame).none() || s.changed
	return nil
}

// Finish writes the frames up to a time.
func (s *Steady) Finish(at time.Duration) error {
	for ; float64(s.written) < at.Seconds()*float64(s.canvas.window.Framerate); s.written++ {
		if err := s.write(s.changed); err != nil {
			return err
		}
		s.changed = false
	}
	return nil
}

// NewFrames hands each frame to add, as a PNG.
func NewFrames(add func(png []byte) error, w *Window) (*Steady, error) {
	c, err := newCanvas(w)
	var encoded bytes.Buffer
	return &Steady{canvas: c, changed: true, write: func(changed bool) error {
		if changed {
			encoded.Reset()
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, c.NRGBA) // into memory
		}
		return add(encoded.Bytes())
	}}, err
}

// Video writes frames to ffmpeg.
type Video struct {
	Steady
	ffmpeg     *exec.Cmd
	input      io.WriteCloser
	complaints bytes.Buffer
}

// NewVideo starts ffmpeg on a file, in the format "mp4" or "webm".
func NewVideo(path, format string, w *Window) (*Video, error) {
	c, err := newCanvas(w)
	if err != nil {
		return nil, err
	}
	codec := map[string]string{
		"mp4":  "-c:v libx264 -preset veryfast -tune animation -crf 20 -movflags +faststart",
		"webm": "-c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 28 -b:v 0",
	}[format]
	// Players want an even size.
	words := fmt.Sprintf("-loglevel error -f rawvideo -pixel_format rgb0 -video_size %dx%d -framerate %d -i - "+
		"-vf crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0 -pix_fmt yuv420p %s -f %s -y", c.Rect.Dx(), c.Rect.Dy(), w.Framerate, codec, format)
	v := &Video{ffmpeg: exec.Command("ffmpeg", append(strings.Fields(words), "file:"+path)...)}
	v.ffmpeg.Stderr = &v.complaints
	v.Steady = Steady{canvas: c, write: func(bool) error {
		if _, err := v.input.Write(c.Pix); err != nil {
			return cmp.Or(v.end(), err)
		}
		return nil
	}}
	v.input, err = v.ffmpeg.StdinPipe()
	if err != nil {
		return v, err
	}
	return v, v.ffmpeg.Start()
}

// Finish ends the video at a time, and waits for ffmpeg.
func (v *Video) Finish(at time.Duration) error {
	if err := v.Steady.Finish(at); err != nil {
		return err
	}
	return v.end()
}

func (v *Video) end() error {
	_ = v.input.Close() // how ffmpeg ends says more
	if err := v.ffmpeg.Wait(); err != nil {
		return fmt.Errorf("ffmpeg failed (%w): %s", err, bytes.TrimSpace(v.complaints.Bytes()))
	}
	return nil
}

// Commit has nothing left to do after Finish.
func (v *Video) Commit() error { return nil }

// Discard ends ffmpeg, if that still runs.
func (v *Video) Discard() {
	if v.ffmpeg.ProcessState == nil {
		_ = v.ffmpeg.Process.Kill()
		_ = v.end()
	}
}

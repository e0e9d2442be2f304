package recording

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"cic/demo"
	"cic/session/callline"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/overlay"
)

// finished is a recording that has stopped.
type finished struct {
	*demo.OwnRecording
	// stem is its cast's name without the extension.
	stem string
}

// saving is outputs that are being written.
type saving struct {
	names string
	share float64
	// err is set before done is closed.
	err  error
	done chan struct{}
}

// named gives a bare format, such as "gif" or "frames/", the recording's own name.
func (f finished) named(output string) string {
	bare := strings.TrimPrefix(output, ".")
	switch {
	case bare == "frames" || bare == "/":
		return f.stem + "/"
	case !strings.ContainsAny(bare, `./\`):
		return f.stem + "." + bare
	}
	return output
}

func (r *Recorder) askToSave() {
	last, confirmed := *r.last, ""
	r.env.Overlays.Push((&overlay.Prompt{
		Title: "Save as: gif svg mp4 webm png txt ascii tape cast, or a folder/", Verb: "save", Submit: func(typed string) error {
			paths, err := callline.SplitCommand(runtime.GOOS, typed)
			for i := 0; i < len(paths) && err == nil; i++ {
				named := last.named(paths[i])
				if paths[i], err = input.ExpandPath(named); strings.HasSuffix(named, "/") {
					paths[i] += "/"
				}
				if _, absent := os.Lstat(paths[i]); absent == nil && confirmed != typed {
					confirmed, err = typed, fmt.Errorf("%s exists; Enter again replaces it", named)
				}
			}
			if err == nil && len(paths) == 0 {
				err = errors.New("name a file, such as demo.gif, or several")
			}
			if err == nil {
				err = demo.CheckOutputs(paths)
			}
			if err == nil {
				r.save(last, paths)
			}
			return err
		},
	}).Ready(last.stem + ".gif"))
}

// save works in the background, and goes on after the cockpit has quit.
func (r *Recorder) save(recording finished, paths []string) {
	job := &saving{done: make(chan struct{})}
	for _, path := range paths {
		job.names = strings.TrimPrefix(job.names+", "+filepath.Base(path), ", ")
	}
	r.savings = append(r.savings, job)
	work, percent := r.env.Loop, 0
	progress := func(share float64) {
		if now := int(share * 100); now != percent {
			percent = now
			work.Post(func() { job.share = share })
		}
	}
	work.Spawn(func() func() {
		job.err = recording.Save(context.Background(), demo.Options{Outputs: paths, Progress: progress})
		close(job.done)
		return func() {
			r.savings = slices.DeleteFunc(r.savings, func(other *saving) bool { return other == job })
			if job.err != nil {
				r.env.Status.Warn(job.outcome())
			} else {
				r.env.Status.Succeed(job.outcome())
			}
		}
	})
}

func (s *saving) outcome() string {
	if s.err != nil {
		return fmt.Sprintf("The recording was not saved as %s: %v. Its cast is kept.", s.names, s.err)
	}
	return "Saved " + s.names
}

// Progress is empty unless outputs are being written.
func (r *Recorder) Progress() string {
	if len(r.savings) == 0 {
		return ""
	}
	return fmt.Sprintf("saving %.0f%%", 100*r.savings[0].share)
}

// Finish stops the recording and waits for its outputs, as the cockpit ends.
func (r *Recorder) Finish(tell func(note string)) {
	if r.Running() {
		if err := r.stop(); err != nil {
			tell("The recording stopped short: " + err.Error())
		} else if len(r.options.Outputs) == 0 {
			tell(fmt.Sprintf("Recorded. For a GIF: cic demo render %s.cast -o demo.gif", r.last.stem))
		}
	}
	for _, job := range r.savings {
		tell("Saving " + job.names + "…")
		<-job.done
		tell(job.outcome())
	}
}

package probe

import (
	"context"
	"image"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Tmux is what tmux knows of the terminal that it is shown in. That is not asked through tmux, because tmux would type
// the answer into whichever pane has the keyboard.
type Tmux struct {
	// Outer is that terminal's name, or if it has told none, its $TERM.
	Outer string
	Cell  image.Point
	// Sixel says that tmux draws sixels on it, and Passthrough that a pane may write to it.
	Sixel, Passthrough bool
}

// AskTmux runs tmux. It is nil if that fails, as it does beyond ssh.
func AskTmux(ctx context.Context, getenv func(string) string) *Tmux {
	if getenv("TMUX") == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	const format = "#{?client_termtype,#{client_termtype},#{client_termname}}|#{client_cell_width}|#{client_cell_height}|#{client_termfeatures}|#{allow-passthrough}"
	said, err := exec.CommandContext(ctx, "tmux", "display-message", "-p", "-t", getenv("TMUX_PANE"), format).Output()
	fields := strings.Split(strings.TrimSpace(string(said)), "|")
	if err != nil || len(fields) != 5 {
		return nil
	}
	t := &Tmux{Outer: fields[0], Sixel: slices.Contains(strings.Split(fields[3], ","), "sixel")}
	t.Passthrough = fields[4] != "0" && fields[4] != "off" // before 3.3 there is no such option, and all passes
	width, _ := strconv.Atoi(fields[1])                    // 0 stands for a size that is not known
	height, _ := strconv.Atoi(fields[2])
	if isCell(image.Pt(width, height)) {
		t.Cell = image.Pt(width, height)
	}
	return t
}

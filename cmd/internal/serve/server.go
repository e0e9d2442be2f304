// Package serve offers a bridge, and the open tabs, as a stdio MCP server.
package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
	"cic/session/mcpserver"
)

// Options say what a server offers.
type Options struct {
	Version string
	Filter  Filter
	// OpenTabs answers list_open_tabs: an OpenTabs behind the guard.
	OpenTabs session.Caller
	// Connect reaches the bridge called Bridge. Without it, only the open tabs are offered.
	Bridge  string
	Connect func(ctx context.Context, toolsChanged func()) (*bridge.Conn, error)
	// Tools is the bridge's list, if that is known without connecting.
	Tools []session.Tool
	// Abilities are the bridge's, if they are known without connecting.
	Abilities []string
	// Brief leaves the list of the group's tabs out of the replies to calls that name their tab.
	Brief bool
	// SideBySide lets calls to different tabs run at once. It needs Tools, and a connection that allows it.
	SideBySide bool
	// Lazy offers one small tool, until that or another is called.
	Lazy bool
}

// maxWaitingNotices is far more than a client that reads its input can be owed.
const maxWaitingNotices = 256

type server struct {
	Options
	upstream upstream
	asleep   atomic.Bool
}

// Run serves until ctx ends, or until input has ended and every request in it is answered.
func Run(ctx context.Context, in io.Reader, out *console.Output, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	changes, notices := make(chan struct{}, 1), make(chan session.Notice, maxWaitingNotices)
	s := &server{Options: options, upstream: upstream{connect: options.Connect, fixed: options.Tools, sideBySide: options.SideBySide, changes: changes, notices: notices}}
	s.asleep.Store(options.Lazy)
	mcp := &mcpserver.Server{
		Info: session.Server{Name: "cic", Version: options.Version}, Abilities: s.abilities(),
		ToolsMayChange: true, Serial: true, Route: s.route,
		Write: func(message []byte) {
			console.JSON(out, json.RawMessage(message))
			if out.Closed() {
				stop()
			}
		},
	}
	if options.SideBySide {
		mcp.Lanes = lanesOf
	}
	var notifier sync.WaitGroup
	notifier.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-changes:
				mcp.ToolsChanged()
			case notice := <-notices:
				mcp.Notify(notice)
			}
		}
	})
	lines := console.NewLines(console.Decode(in))
	err := mcp.Serve(ctx, func() ([]byte, error) { return nextRequest(ctx, lines) })
	stop()
	s.upstream.close()
	notifier.Wait()
	return errors.Join(err, out.Err())
}

func nextRequest(ctx context.Context, lines *console.Lines) ([]byte, error) {
	line, err := lines.Next(ctx)
	switch {
	case errors.Is(err, console.ErrStopped):
		return nil, io.EOF
	case errors.Is(err, console.ErrTooLong):
		return nil, fmt.Errorf("%w: %w", mcpserver.ErrTooLong, err)
	}
	return line, err
}

// abilities are those of the bridge that the server passes on. A method goes with the tools that it stands for.
func (s *server) abilities() []string {
	return slices.DeleteFunc(slices.Clone(s.Abilities), func(ability string) bool { return !browser.Shareable(ability, s.Filter.shows) })
}

func (s *server) route(call session.Call) mcpserver.Answer {
	call.ID = "" // the bridge is asked only about ids of our own making
	switch {
	case call.Method == "tools/list":
		return func(ctx context.Context) (json.RawMessage, error) { return s.listTools(ctx), nil }
	case strings.HasPrefix(call.Method, "cic/") && slices.Contains(s.abilities(), call.Method):
		return func(ctx context.Context) (json.RawMessage, error) { return s.answer(s.upstream.call(ctx, call)), nil }
	case call.Method != "":
		return nil
	}
	return func(ctx context.Context) (json.RawMessage, error) {
		s.wake()
		switch {
		case call.Tool == wakeName && s.Lazy:
			return s.toolsWoken(ctx), nil
		case call.Tool == openTabsName && s.Filter.shows(call.Tool):
			return s.answer(s.OpenTabs.Call(ctx, call)), nil
		case call.Tool == statusName && s.Connect != nil:
			return s.status(ctx), nil
		case s.Connect == nil || call.Tool == "" || !s.Filter.shows(call.Tool):
			return nil, notOffered(call.Tool)
		}
		return s.callTool(ctx, call)
	}
}

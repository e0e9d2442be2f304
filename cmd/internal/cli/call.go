package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/callline"
)

func callCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON | KEY=VALUE... | -]",
		Short: "Call one tool and print its result",
		Long: `Call one tool and print each text part of its result; other parts show as [image] and the like.
A result that has structured content and no text is printed as one line of JSON.

The arguments are a JSON object, sent unchanged; or KEY=VALUE words, typed by the tool's schema;
or - for a JSON object on stdin.

Exit codes: 0 success, 1 tool error, 2 unknown outcome (the browser may have acted),
3 not sent (the only one that is safe to retry), 64 usage.`,
		Example: `  cic call tabs_context_mcp '{"createIfEmpty":true}'
  cic call navigate tabId=1234 url=https://example.com
  cic call computer tabId=1234 action=screenshot --output page.jpg
  cic call javascript_tool - --json < script.json`,
		ValidArgsFunction: completeCall(0),
		RunE: func(_ *cobra.Command, args []string) error {
			ctx := untilSignal(os.Interrupt)
			request, err := readToolRequest(ctx, args)
			if err != nil {
				return err
			}
			return shot.run(ctx, func(conn *bridge.Conn) error {
				call, err := request.typed(ctx, conn)
				if err != nil {
					return err
				}
				result, err := conn.Call(ctx, call)
				return shot.finish(result, err, "")
			})
		},
	}
	shot.register(cmd)
	shot.registerOutput(cmd)
	return cmd
}

// toolRequest is a call as the command line gives it.
type toolRequest struct {
	tool string
	// object is the arguments. Where there are pairs, it has their keys but only a guess at their types.
	object json.RawMessage
	pairs  []string
}

func readToolRequest(ctx context.Context, args []string) (request toolRequest, err error) {
	if len(args) == 0 || args[0] == "" {
		return request, errors.New("the name of a tool is missing; `cic list` shows them")
	}
	request.tool, args = args[0], args[1:]
	isPair := func(word string) bool {
		key, _, found := strings.Cut(word, "=")
		return found && !strings.ContainsAny(key, `{["`)
	}
	switch {
	case checkUTF8(args) != nil:
		err = checkUTF8(args)
	case len(args) == 0:
	case isPair(args[0]):
		request.pairs = args
		request.object, err = callline.Pairs(args, nil)
	case len(args) > 1:
		err = fmt.Errorf("unexpected argument %q; JSON goes in quotes, as one word", args[1])
	case args[0] == "-":
		request.object, err = console.ReadAll(ctx, os.Stdin)
		if ctx.Err() != nil {
			err = signalExit(ctx)
		} else if err == nil {
			err = checkObject(request.object)
		}
	default:
		request.object = json.RawMessage(strings.TrimPrefix(args[0], "\uFEFF"))
		err = checkObject(request.object)
	}
	return request, err
}

func checkObject(arguments json.RawMessage) error {
	var value json.RawMessage
	switch err := json.Unmarshal(arguments, &value); {
	case err != nil:
		return fmt.Errorf("the arguments are not valid JSON: %w", err)
	case !bytes.HasPrefix(value, []byte("{")):
		return errors.New("the arguments must be a JSON object")
	case !utf8.Valid(value):
		return errors.New("the arguments are not valid UTF-8")
	}
	return nil
}

// typed lists the bridge's tools only if pairs need a schema.
func (r toolRequest) typed(ctx context.Context, conn *bridge.Conn) (session.Call, error) {
	call := session.Call{Tool: r.tool, Args: r.object}
	if r.pairs == nil {
		return call, nil
	}
	tools, err := toolsBeforeCall(ctx, conn)
	if err != nil {
		return call, exitWith(err)
	}
	at := slices.IndexFunc(tools, func(t session.Tool) bool { return t.Name == r.tool })
	if at < 0 {
		return call, fmt.Errorf("the bridge lists no tool named %q; `cic list` shows them", r.tool)
	}
	call.Args, err = callline.Pairs(r.pairs, tools[at].InputSchema)
	return call, err
}

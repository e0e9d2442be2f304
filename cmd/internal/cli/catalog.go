package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
)

func infoCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:               "info",
		Short:             "Show the server's version, capabilities and instructions",
		Example:           "  cic info --bridge tracker\n  cic info --json | jq .capabilities",
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			return shot.run(untilSignal(os.Interrupt), func(conn *bridge.Conn) error {
				out, server := console.Stdout(), conn.Server()
				if shot.json {
					console.JSON(out, struct {
						Server       session.Server  `json:"serverInfo"`
						Protocol     string          `json:"protocolVersion"`
						Capabilities json.RawMessage `json:"capabilities"`
						Instructions string          `json:"instructions,omitempty"`
					}{server, server.Protocol, json.RawMessage(cmp.Or(server.Capabilities, "{}")), server.Instructions})
				} else {
					out.Line(server.Describe())
				}
				return out.Err()
			})
		},
	}
	shot.register(cmd)
	return cmd
}

func resourcesCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:   "resources [URI]",
		Short: "List the server's resources and templates, or read one",
		Long: `List the server's resources and templates, or read the one at URI.
Into a pipe or a file, a resource is written exactly as it is, whether text or not.`,
		Example: `  cic resources --bridge tracker
  cic resources tracker://logo.png > logo.png`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, uri []string) error {
			ctx := untilSignal(os.Interrupt)
			return shot.run(ctx, func(conn *bridge.Conn) error {
				if len(uri) == 0 {
					return printCatalog(ctx, conn, shot.json, catalogList{"resources/list", "resources"}, catalogList{"resources/templates/list", "resourceTemplates"})
				}
				result, err := conn.Call(ctx, session.ReadResource(uri[0]))
				if err != nil || shot.json {
					return shot.finish(result, err, "")
				}
				return printResource(console.Stdout(), result.Content)
			})
		},
	}
	shot.register(cmd)
	return cmd
}

func printResource(out *console.Output, contents []session.Part) error {
	for _, part := range contents {
		data, err := base64.StdEncoding.DecodeString(part.Data)
		text := part.Text + string(data)
		switch {
		case err != nil:
			return exitWith(session.ToolError.Errorf("the resource's content is not base64: %w", err))
		case out.Terminal && part.Data != "" && !strings.HasPrefix(part.MIMEType, "text/"):
			out.Line(fmt.Sprintf("[%d bytes of %s; send the output to a file to keep them]", len(data), cmp.Or(part.MIMEType, "data")))
		case out.Terminal || len(contents) > 1 && part.Data == "":
			out.Line(strings.TrimSuffix(text, "\n"))
		default:
			out.Print(text)
		}
	}
	return out.Err()
}

func promptsCommand() *cobra.Command {
	var shot oneShot
	cmd := &cobra.Command{
		Use:   "prompts [NAME [KEY=VALUE...]]",
		Short: "List the server's prompts, or get one",
		Long:  "List the server's prompts, or get one with its arguments filled in, and print each message under its role.",
		Example: `  cic prompts --bridge tracker
  cic prompts triage project=shop --json | jq .messages`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			arguments, err := promptArguments(args[min(1, len(args)):])
			if err != nil {
				return err
			}
			ctx := untilSignal(os.Interrupt)
			return shot.run(ctx, func(conn *bridge.Conn) error {
				if len(args) == 0 {
					return printCatalog(ctx, conn, shot.json, catalogList{"prompts/list", "prompts"})
				}
				result, err := conn.Call(ctx, session.GetPrompt(args[0], arguments))
				if err != nil || shot.json {
					return shot.finish(result, err, "")
				}
				out := console.Stdout()
				for _, message := range result.Content {
					out.Line("[" + message.Role + "]\n" + cmp.Or(message.Text, "["+message.Type+"]"))
				}
				return out.Err()
			})
		},
	}
	shot.register(cmd)
	return cmd
}

// promptArguments keeps each value as text, which is all that a prompt takes.
func promptArguments(pairs []string) (json.RawMessage, error) {
	var members []schema.Member
	for _, pair := range pairs {
		key, value, found := strings.Cut(pair, "=")
		if !found || key == "" {
			return nil, fmt.Errorf("a prompt's argument is written KEY=VALUE, and not %q", pair)
		}
		members = append(members, schema.Member{Key: key, Value: schema.String(value)})
	}
	return schema.Object(members), checkUTF8(pairs)
}

// catalogList is a method that lists things, and the member of its result that holds them.
type catalogList struct{ method, key string }

func printCatalog(ctx context.Context, conn *bridge.Conn, asJSON bool, lists ...catalogList) error {
	all := map[string][]json.RawMessage{}
	var lines []string
	for _, list := range lists {
		entries, err := conn.List(ctx, list.method)
		if err != nil {
			return exitError{int(session.OutcomeOf(err)), err}
		}
		all[list.key] = append([]json.RawMessage{}, entries...)
		for _, entry := range entries {
			lines = append(lines, catalogLine(entry))
		}
	}
	out := console.Stdout()
	switch {
	case asJSON:
		console.JSON(out, all)
	case lines == nil:
		console.Note("the server has no %s", lists[0].key)
	default:
		out.Line(strings.Join(lines, "\n"))
	}
	return out.Err()
}

// catalogLine begins with what a command takes to get the entry.
func catalogLine(raw json.RawMessage) string {
	var entry struct {
		Name, Title, Description, URI, URITemplate string
		Arguments                                  []struct {
			Name     string
			Required bool
		}
	}
	_ = json.Unmarshal(raw, &entry) // a member of the wrong type stays empty
	words := []string{cmp.Or(entry.URI, entry.URITemplate, entry.Name)}
	for _, argument := range entry.Arguments {
		if argument.Required {
			words = append(words, argument.Name+"=")
		} else {
			words = append(words, "["+argument.Name+"=]")
		}
	}
	summary := toolSummary(session.Tool{Description: cmp.Or(entry.Description, entry.Title, entry.Name)})
	return "- " + guard.Line(strings.Join(words, " ")+" :: "+summary)
}

func taskCommand() *cobra.Command {
	var shot oneShot
	var cancel bool
	cmd := &cobra.Command{
		Use:   "task ID",
		Short: "Wait for a call that the server is running as a task",
		Long: `Pick up a task that a call has left running, after a timeout or a lost connection, and print its result as
the call would have. Nothing is run again. Ctrl-C cancels the task.`,
		Example:           "  cic task 7f3a --bridge tracker --timeout 600\n  cic task 7f3a --bridge tracker --cancel",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, id []string) error {
			ctx, call := untilSignal(os.Interrupt), session.FollowTask(id[0])
			if cancel {
				call = session.CancelTask(id[0])
			}
			return shot.run(ctx, func(conn *bridge.Conn) error {
				result, err := conn.Call(ctx, call)
				return shot.finish(result, err, "")
			})
		},
	}
	shot.register(cmd)
	shot.registerOutput(cmd)
	cmd.Flags().BoolVar(&cancel, "cancel", false, "ask the server to stop the task")
	return cmd
}

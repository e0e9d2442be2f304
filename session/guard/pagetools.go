package guard

import (
	"bytes"
	"context"
	"encoding/json"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/jsontext"
	"cic/session/internal/privacy"
	"cic/session/internal/site"
	"cic/session/schema"
)

// pageTool is the tool of a page that a call runs. Its name is empty for any other call, and its frame if the call names none.
type pageTool struct{ name, frame string }

func pageToolOf(call session.Call) (tool pageTool) {
	if call.Tool != browser.CallPageTool || call.Method != "" {
		return tool
	}
	members, _ := schema.Members(call.Args)
	for _, member := range members {
		switch member.Key {
		case "name":
			tool.name = schema.Plain(member.Value)
		case "frame":
			tool.frame = schema.Plain(member.Value)
		}
	}
	return tool
}

// origin is that of the frame which declares the tool in a tab. It is empty if none does.
func (t pageTool) origin(ctx context.Context, b *browser.Browser, tab int64) (string, error) {
	if t.name == "" || b.Lacks(browser.ReadPageTools) != "" {
		return "", nil
	}
	declared, _, err := b.PageTools(ctx, tab)
	for _, tool := range declared {
		if tool.Name == t.name && (t.frame == "" || t.frame == tool.Frame) {
			return tool.Origin, nil
		}
	}
	return "", err
}

// The arguments of a page's own tool count as typed text: they may hold secrets, and no log keeps them.

// limitPageTool treats an argument that is named like a password or a card as it would such a field.
func (g *Guard) limitPageTool(r *request) (err error) {
	jsontext.RewriteScalars(r.call.Args, func(key string, raw json.RawMessage) json.RawMessage {
		refused := !g.Policy.Serve.AllowSensitiveFields && privacy.Sensitive("", "", key)
		if refused && string(raw) != `""` && !onlySecrets(raw) {
			err = refusal(privacy.SensitiveField)
		}
		return nil
	})
	return err
}

// onlySecrets reports whether a JSON value is placeholders and nothing else.
func onlySecrets(raw json.RawMessage) bool {
	return mentionsSecret(raw) && placeholder().ReplaceAllString(schema.Plain(raw), "") == ""
}

// declaringSite is that of the frame whose tool has answered, and is empty for any other call.
func declaringSite(r *request, result *session.Result) string {
	if r.pageTool.name == "" || result == nil || result.Meta["cic/origin"] == nil {
		return ""
	}
	origin, _ := site.Parse(schema.Plain(result.Meta["cic/origin"]))
	return origin.Host
}

// withoutPageArguments masks what a call, or a step of it, hands to a page's tool.
func withoutPageArguments(call session.Call) json.RawMessage {
	steps, _ := browser.Steps(call) // one that cannot be read is not run
	arguments := call.Args
	for _, step := range append(steps, call) {
		if step.Tool != browser.CallPageTool {
			continue
		}
		members, _ := schema.Members(step.Args)
		for _, member := range members {
			if member.Key == "arguments" && member.Value[0] == '{' {
				arguments = bytes.ReplaceAll(arguments, member.Value, maskValues(member.Value))
			}
		}
	}
	return arguments
}

func maskValues(value json.RawMessage) json.RawMessage {
	return jsontext.RewriteScalars(value, func(_ string, raw json.RawMessage) json.RawMessage {
		if onlySecrets(raw) {
			return nil
		}
		return schema.String(masked)
	})
}

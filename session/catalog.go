package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cic/session/schema"
)

const completeMethod = "completion/complete"

// ProtocolMethods are those of MCP's own that a Call may name.
func ProtocolMethods() []string {
	return []string{"resources/read", "prompts/get", completeMethod, taskResultMethod, cancelTaskMethod}
}

// ReadResource is the call that reads a resource.
func ReadResource(uri string) Call {
	return Call{Method: "resources/read", Args: fmt.Appendf(nil, `{"uri":%s}`, schema.String(uri)), Reads: true}
}

// GetPrompt is the call that fills in a prompt. The arguments are an object of strings.
func GetPrompt(name string, arguments json.RawMessage) Call {
	return Call{Method: "prompts/get", Args: fmt.Appendf(nil, `{"name":%s,"arguments":%s}`, schema.String(name), arguments), Reads: true}
}

// Completion asks what an argument could be, of either a prompt or a resource's template.
type Completion struct {
	Prompt, Template string
	Argument, Typed  string
	// Others is an object of the arguments that are set.
	Others json.RawMessage
}

// Call gives a result with a text part for each value.
func (c Completion) Call() Call {
	ref := fmt.Sprintf(`{"type":"ref/prompt","name":%s}`, quote(c.Prompt))
	if c.Template != "" {
		ref = fmt.Sprintf(`{"type":"ref/resource","uri":%s}`, quote(c.Template))
	}
	args := fmt.Appendf(nil, `{"ref":%s,"argument":{"name":%s,"value":%s},"context":{"arguments":%s}}`, ref, quote(c.Argument), quote(c.Typed), c.Others)
	return Call{Method: completeMethod, Args: args, Poll: true, Reads: true}
}

func parseCompletion(raw json.RawMessage) (*Result, error) {
	values, ok := asObject(asObject(raw)["completion"]).array("values")
	if !ok {
		return nil, errors.New("the result has no values array")
	}
	result := &Result{Raw: raw}
	for _, value := range values {
		result.Content = append(result.Content, Part{Type: "text", Text: schema.Plain(value)})
	}
	return result, nil
}

// Completes reports whether the server answers a Completion.
func (s Server) Completes() bool { return asObject([]byte(s.Capabilities))["completions"] != nil }

// Describe sets out all that the server has said of itself. The text is the server's, and not yet safe for a terminal.
func (s Server) Describe() string {
	name := s.Name
	if s.Title != "" && s.Title != s.Name {
		name = s.Title + " (" + s.Name + ")"
	}
	var offers []string
	capabilities, _ := schema.Members([]byte(s.Capabilities))
	for _, capability := range capabilities {
		var details []string
		members, _ := schema.Members(capability.Value)
		for _, member := range members {
			if string(member.Value) != "false" {
				details = append(details, member.Key)
			}
		}
		if details != nil {
			capability.Key += " (" + strings.Join(details, ", ") + ")"
		}
		offers = append(offers, capability.Key)
	}
	text := fmt.Sprintf("Server    %s\nVersion   %s\nProtocol  %s\nOffers    %s", name, s.Version, s.Protocol, strings.Join(offers, "\n          "))
	return strings.TrimSpace(text + "\n\n" + s.Instructions)
}

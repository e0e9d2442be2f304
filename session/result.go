package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/schema"
)

// Tool is one entry of a bridge's tool list.
type Tool struct {
	Name        string
	Description string
	InputSchema json.RawMessage
	Annotations json.RawMessage
	Raw         json.RawMessage // the whole entry, as the bridge sent it
}

// OutputSchema describes the tool's structured results. It is nil if the tool declares none.
func (t Tool) OutputSchema() json.RawMessage {
	if declared := asObject(t.Raw)["outputSchema"]; string(declared) != "null" {
		return declared
	}
	return nil
}

// Result is a tool's answer.
type Result struct {
	Content    []Part
	IsError    bool
	Structured json.RawMessage
	Meta       map[string]json.RawMessage
	Raw        json.RawMessage // the whole result, as the bridge sent it
}

// Part is one block of a result. An embedded resource's fields are lifted into it.
type Part struct {
	Type     string
	Text     string
	Data     string // base64
	MIMEType string
	URI      string
	Name     string
	// Role is who speaks, in a prompt's message.
	Role string
}

// Text joins the result's text parts with line breaks.
func (r *Result) Text() string {
	var texts []string
	for _, part := range r.Content {
		if part.Type == "text" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

type object map[string]json.RawMessage

// text reads a member that must be a JSON string; null does not count.
func (o object) text(key string) (string, bool) {
	raw := o[key]
	if len(raw) == 0 || raw[0] != '"' {
		return "", false
	}
	return schema.Plain(raw), true
}

func (o object) array(key string) ([]json.RawMessage, bool) {
	var items []json.RawMessage
	err := json.Unmarshal(o[key], &items)
	return items, err == nil && items != nil
}

// asObject gives an empty object for any other JSON value, whose members then read as missing.
func asObject(raw json.RawMessage) object {
	var o object
	_ = json.Unmarshal(raw, &o)
	return o
}

// ParseResult reads the result of tools/call, resources/read or prompts/get, and refuses one whose shape cannot be trusted.
func ParseResult(raw json.RawMessage) (*Result, error) {
	result, err := parseToolResult(raw)
	if err == nil {
		return result, nil
	}
	for _, parse := range []parser{parseResource, parsePrompt, parseCompletion} {
		if result, otherErr := parse(raw); otherErr == nil {
			return result, nil
		}
	}
	return nil, err
}

type parser func(json.RawMessage) (*Result, error)

func parserFor(method string) parser {
	switch method {
	case "resources/read":
		return parseResource
	case "prompts/get":
		return parsePrompt
	case completeMethod:
		return parseCompletion
	case cancelTaskMethod:
		return func(json.RawMessage) (*Result, error) { return parseToolResult(json.RawMessage(`{"content":[]}`)) }
	}
	return parseToolResult
}

// parseResource gives each of a resource's contents as an embedded resource.
func parseResource(raw json.RawMessage) (*Result, error) {
	contents, ok := asObject(raw).array("contents")
	if !ok {
		return nil, errors.New("the result has no contents array")
	}
	result := &Result{Raw: raw}
	for _, content := range contents {
		part, _ := parsePart(object{"type": quote("resource"), "resource": content}) // it has its type
		result.Content = append(result.Content, part)
	}
	return result, nil
}

// parsePrompt gives each of a prompt's messages as a part with a role.
func parsePrompt(raw json.RawMessage) (*Result, error) {
	messages, ok := asObject(raw).array("messages")
	if !ok {
		return nil, errors.New("the result has no messages array")
	}
	result := &Result{Raw: raw}
	for i, message := range messages {
		members := asObject(message)
		part, err := parsePart(asObject(members["content"]))
		if err != nil {
			return nil, fmt.Errorf("message %d %w", i, err)
		}
		part.Role, _ = members.text("role")
		result.Content = append(result.Content, part)
	}
	return result, nil
}

func parseToolResult(raw json.RawMessage) (*Result, error) {
	// A screenshot makes every pass over the result count, so the parts are taken apart in the same one.
	var members struct {
		Content    []object        `json:"content"`
		IsError    json.RawMessage `json:"isError"`
		Structured json.RawMessage `json:"structuredContent"`
		Meta       json.RawMessage `json:"_meta"`
	}
	_ = fastjson.Unmarshal(raw, &members)
	if string(members.Structured) == "null" {
		members.Structured = nil
	}
	if members.Content == nil && members.Structured == nil { // a part of the wrong type is left empty
		return nil, errors.New("the result has no content array")
	}
	result := &Result{Raw: raw, Structured: members.Structured, Meta: asObject(members.Meta)}
	switch string(members.IsError) {
	case "true":
		result.IsError = true
	case "false", "":
	default:
		return nil, errors.New("isError is not a boolean")
	}
	for i, rawPart := range members.Content {
		part, err := parsePart(rawPart)
		if err != nil {
			return nil, fmt.Errorf("content part %d %w", i, err)
		}
		result.Content = append(result.Content, part)
	}
	return result, nil
}

func parsePart(members object) (Part, error) {
	var part Part
	part.Type, _ = members.text("type")
	if part.Type == "" {
		return part, errors.New("has no type")
	}
	dataKey := "data"
	if part.Type == "resource" {
		members, dataKey = asObject(members["resource"]), "blob"
	}
	var hasText bool
	part.Text, hasText = members.text("text")
	if part.Type == "text" && !hasText {
		return part, errors.New("is a text part without text")
	}
	part.Data, _ = members.text(dataKey)
	part.MIMEType, _ = members.text("mimeType")
	part.URI, _ = members.text("uri")
	part.Name, _ = members.text("name")
	return part, nil
}

// ParseTools reads one page of a tools/list result, and the cursor of the next page if there is one.
func ParseTools(raw json.RawMessage) (tools []Tool, cursor string, err error) {
	page := asObject(raw)
	entries, ok := page.array("tools")
	if !ok {
		return nil, "", errors.New("the result has no tools array")
	}
	for i, entry := range entries {
		members := asObject(entry)
		tool := Tool{Raw: entry, InputSchema: members["inputSchema"], Annotations: members["annotations"]}
		tool.Name, _ = members.text("name")
		if tool.Name == "" {
			return nil, "", fmt.Errorf("tool %d has no name", i)
		}
		tool.Description, ok = members.text("description")
		if !ok && members["description"] != nil {
			return nil, "", fmt.Errorf("the description of tool %q is not a string", tool.Name)
		}
		tools = append(tools, tool)
	}
	cursor, _ = page.text("nextCursor")
	return tools, cursor, nil
}

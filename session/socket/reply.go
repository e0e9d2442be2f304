package socket

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// reply is a frame from the host.
type reply struct {
	Method string `json:"method"`
	UseID  string `json:"tool_use_id"`
	Result *body  `json:"result"`
	Error  *body  `json:"error"`
}

type body struct {
	UseID   string          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
}

// UnmarshalJSON also takes a bare string for a body.
func (b *body) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		b.Content = append(b.Content, data...)
		return nil
	}
	type plain body
	return json.Unmarshal(data, (*plain)(b))
}

func (r reply) useID() string { return cmp.Or(r.UseID, cmp.Or(r.Error, r.Result, &body{}).UseID) }

// result converts the reply to MCP's shape. What it cannot convert it leaves for the session to refuse.
func (r reply) result() []byte {
	content := cmp.Or(r.Error, r.Result, &body{}).Content
	var parts []json.RawMessage
	switch {
	case len(content) > 0 && content[0] == '"':
		parts = []json.RawMessage{fmt.Appendf(nil, `{"type":"text","text":%s}`, content)}
	case json.Unmarshal(content, &parts) != nil:
		return []byte("{}")
	}
	for i, part := range parts {
		var image struct {
			Type   string
			Source struct {
				MediaType json.RawMessage `json:"media_type"`
				Data      json.RawMessage
			}
		}
		isImage := json.Unmarshal(part, &image) == nil && image.Type == "image"
		if isImage && image.Source.Data != nil && image.Source.MediaType != nil {
			parts[i] = fmt.Appendf(nil, `{"type":"image","mimeType":%s,"data":%s}`, image.Source.MediaType, image.Source.Data)
		}
	}
	result, _ := json.Marshal(struct {
		Content []json.RawMessage `json:"content"`
		IsError bool              `json:"isError,omitempty"`
	}{parts, r.Error != nil})
	return result
}

// Package jsontext rewrites the scalars inside JSON, and leaves its order and its numbers as they were written.
package jsontext

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"cic/session/internal/fetch"
	"cic/session/schema"
)

// Rewrite passes each string of a valid JSON text to change, with the name of the member that holds it, directly or
// through arrays. It returns the very same bytes if nothing changed.
func Rewrite(text []byte, change func(key, value string) string) []byte {
	return RewriteScalars(text, func(key string, value json.RawMessage) json.RawMessage {
		if value[0] != '"' {
			return nil
		}
		before := schema.Plain(value)
		if after := change(key, before); after != before {
			return schema.String(after)
		}
		return nil
	})
}

// RewriteScalars is Rewrite for strings and numbers as they are written. change returns nil to keep one.
func RewriteScalars(text []byte, change func(key string, value json.RawMessage) json.RawMessage) []byte {
	var out []byte
	keys, copied := []string{""}, 0
	for at := 0; at < len(text); at++ {
		var end int
		switch c := text[at]; {
		case c == '{' || c == '[':
			keys = append(keys, keys[len(keys)-1])
			continue
		case c == '}' || c == ']':
			keys = keys[:max(1, len(keys)-1)]
			continue
		case c == '"':
			end = stringEnd(text, at)
		case c == '-' || c >= '0' && c <= '9':
			end = skip(text, at, "+-.eE0123456789")
		default:
			continue
		}
		if next := skip(text, end, " \t\r\n"); next < len(text) && text[next] == ':' {
			keys[len(keys)-1] = schema.Plain(text[at:end])
		} else if replacement := change(keys[len(keys)-1], text[at:end]); replacement != nil {
			out, copied = append(append(out, text[copied:at]...), replacement...), end
		}
		at = end - 1
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

func stringEnd(text []byte, start int) int {
	for at := start + 1; ; at++ {
		quote := bytes.IndexByte(text[at:], '"')
		if quote < 0 {
			return len(text)
		}
		at += quote
		if backslashes := at - len(bytes.TrimRight(text[:at], `\`)); backslashes%2 == 0 {
			return at + 1
		}
	}
}

func skip(text []byte, at int, set string) int {
	for ; at < len(text); at++ {
		if strings.IndexByte(set, text[at]) < 0 {
			break
		}
	}
	return at
}

// RewriteReply passes all the texts of a tool's result to change at once, which returns them changed, or nil. Pictures and
// files are left alone, and so is the type of each part.
func RewriteReply(reply []byte, change func(texts []string) []string) []byte {
	isText := func(key string, value json.RawMessage) bool {
		isType := key == "mimeType" || key == "type" && isName(value)
		isEncoded := (key == "data" || key == "blob") && isFile(value) || key == fetch.BodyKey
		return value[0] == '"' && !isType && !isEncoded
	}
	var texts []string
	RewriteScalars(reply, func(key string, value json.RawMessage) json.RawMessage {
		if isText(key, value) {
			texts = append(texts, strings.ToValidUTF8(schema.Plain(value), "\ufffd"))
		}
		return nil
	})
	changed, i := change(texts), -1
	if changed == nil {
		return reply
	}
	return RewriteScalars(reply, func(key string, value json.RawMessage) json.RawMessage {
		if !isText(key, value) {
			return nil
		}
		if i++; changed[i] != texts[i] {
			return schema.String(changed[i])
		}
		return nil
	})
}

func isName(quoted []byte) bool { return len(bytes.Trim(quoted, `"abcdefghijklmnopqrstuvwxyz_-`)) == 0 }

// isFile knows a picture or a PDF in base64 by its first bytes.
func isFile(quoted []byte) bool {
	return slices.ContainsFunc([]string{"/9j/", `\/9j`, "iVBORw0K", "R0lGOD", "UklGR", "JVBERi"}, func(start string) bool {
		return bytes.HasPrefix(quoted[1:], []byte(start))
	})
}

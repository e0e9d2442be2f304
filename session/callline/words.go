package callline

import (
	"encoding/json"
	"strings"
)

// words splits key=value pairs at spaces. Unlike a shell, it gives a quote or bracket meaning only at the start of a
// value, so that JavaScript, JSON and Windows paths can be typed as they are.
func words(text string) (all []string, closed bool) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		word := text
		if end := strings.IndexAny(text, " \t"); end >= 0 {
			word = text[:end]
		}
		key, value, isPair := strings.Cut(word, "=")
		if !isPair || value == "" || !strings.ContainsAny(value[:1], `"'[{`) {
			all, text = append(all, word), text[len(word):]
			continue
		}
		value, text, closed = enclosed(text[len(key)+1:])
		if !closed {
			return nil, false
		}
		all = append(all, key+"="+value)
	}
	return all, true
}

// enclosed reads 'literal text', a "JSON string", or a JSON array or object from the start of text.
func enclosed(text string) (value, rest string, closed bool) {
	if text[0] == '\'' {
		return strings.Cut(text[1:], "'")
	}
	var raw json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&raw) != nil {
		if text[0] == '"' {
			return strings.Cut(text[1:], `"`) // backslashes that are no JSON escapes stay as typed
		}
		return "", "", false
	}
	value = string(raw)
	if text[0] == '"' {
		_ = json.Unmarshal(raw, &value) // just decoded, so valid
	}
	return value, text[len(raw):], true
}

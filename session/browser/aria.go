package browser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// ariaOutline reads the YAML-like snapshots of Playwright and extension-use: - button "Go" [ref=e5]: text
func ariaOutline(text string) []Element {
	var elements []Element
	for line := range strings.Lines(text) {
		body, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !isItem {
			continue
		}
		e, text := ariaElement(body)
		e.Depth = (len(line) - len(strings.TrimLeft(line, " "))) / 2
		parent := &Element{}
		if last := len(elements) - 1; last >= 0 && elements[last].Depth < e.Depth {
			parent = &elements[last]
		}
		switch {
		case e.Role == "/url":
			parent.Href = text
		case e.Role == "/placeholder":
			parent.Placeholder = text
		case e.Role == "text" && holdsValue(parent.Role):
			parent.Value = text
		case e.Role == "option" && parent.Role == "combobox":
			parent.Options = append(parent.Options, Option{e.Name, e.Name, slices.Contains(e.States, "selected")})
		case holdsValue(e.Role):
			e.Value = cmp.Or(text, e.Value)
			elements = append(elements, e)
		default:
			e.Name = strings.TrimSpace(e.Name + " " + text)
			elements = append(elements, withUnchecked(e))
		}
	}
	return elements
}

func holdsValue(role string) bool {
	return slices.Contains([]string{"textbox", "searchbox", "spinbutton", "slider", "combobox"}, role)
}

// withUnchecked is for bridges that always say so when a box is checked.
func withUnchecked(e Element) Element {
	if slices.Contains([]string{"checkbox", "radio", "switch"}, e.Role) && !slices.Contains(e.States, "checked") {
		e.States = append(e.States, "unchecked")
	}
	return e
}

func ariaElement(body string) (e Element, text string) {
	// YAML puts single quotes around a key that holds a colon.
	if end := strings.LastIndex(strings.Split(body, "': ")[0]+"'", "'"); strings.HasPrefix(body, "'") && end > 0 {
		key := strings.TrimSuffix(strings.TrimSuffix(body[1:min(end, len(body))], ":"), "'")
		body = strings.ReplaceAll(key, "''", "'") + body[min(end+1, len(body)):]
	}
	end := strings.IndexAny(body+" ", " :")
	e.Role, body = body[:end], strings.TrimLeft(body[end:], " ")
	if name, err := strconv.QuotedPrefix(body); err == nil {
		e.Name, body = unquoted(name), body[len(name):]
	}
	for body = strings.TrimLeft(body, " "); strings.HasPrefix(body, "["); body = strings.TrimLeft(body, " ") {
		var attribute string
		attribute, body, _ = strings.Cut(body[1:], "]")
		switch key, value, hasValue := strings.Cut(attribute, "="); {
		case key == "ref":
			e.Ref = value
		case attribute == "cursor=pointer":
			e.States = append(e.States, "clickable")
		case hasValue:
			e.setAttribute(key, unquoted(value))
		default:
			e.States = append(e.States, key)
		}
	}
	return e, unquoted(strings.TrimSpace(strings.TrimPrefix(body, ":")))
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	return text
}

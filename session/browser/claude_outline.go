package browser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// outline reads lines such as: textbox "Name" [ref_3] type="text" disabled
func (c claude) outline(text string) []Element {
	var elements []Element
	for line := range strings.Lines(text) {
		trimmed := strings.TrimLeft(line, " ")
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "Viewport:") || line[0] == '[' {
			continue
		}
		element, hasValue := c.element(strings.TrimSpace(trimmed))
		element.Depth = len(line) - len(trimmed)
		isOption := element.Role == "option" && element.Ref == ""
		if last := len(elements) - 1; isOption && last >= 0 && elements[last].Depth < element.Depth {
			option := Option{element.Name, element.Value, slices.Contains(element.States, "selected")}
			if !hasValue {
				option.Value = option.Label
			}
			elements[last].Options = append(elements[last].Options, option)
			continue
		}
		elements = append(elements, element)
	}
	dropRepeatedRefs(elements)
	return elements
}

func (c claude) element(line string) (e Element, hasValue bool) {
	e.Role, line, _ = strings.Cut(line, " ")
	if strings.HasPrefix(line, `"`) {
		e.Name, line = c.quoted(line)
	}
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimSpace(line) {
		word, rest, _ := strings.Cut(line, " ")
		key, _, isAttribute := strings.Cut(word, `="`)
		switch {
		case isAttribute:
			var value string
			value, rest = c.quoted(line[len(key)+1:])
			hasValue = hasValue || key == "value"
			e.setAttribute(key, value)
		case strings.HasPrefix(word, "[ref_"):
			e.Ref = cmp.Or(e.Ref, strings.Trim(word, "[]"))
		default:
			e.States = append(e.States, strings.Trim(word, "()"))
		}
		line = rest
	}
	if c.builtin {
		e = withUnchecked(e)
	}
	return e, hasValue
}

func (e *Element) setAttribute(key, value string) {
	switch key {
	case "type":
		e.Type = value
	case "value":
		e.Value = value
	case "placeholder":
		e.Placeholder = value
	case "href":
		e.Href = value
	}
}

// quoted reads the string that s starts with. Claude's bridge escapes nothing but the quote.
func (c claude) quoted(s string) (value, rest string) {
	if literal, err := strconv.QuotedPrefix(s); c.builtin && err == nil {
		value, _ = strconv.Unquote(literal)
		return value, s[len(literal):]
	}
	for i := 1; i < len(s); i++ {
		if s[i] == '"' && s[i-1] != '\\' {
			return strings.ReplaceAll(s[1:i], `\"`, `"`), s[i+1:]
		}
	}
	return s[1:], ""
}

// dropRepeatedRefs disarms a page that forges a line to pass one element off as another.
func dropRepeatedRefs(elements []Element) {
	uses := make(map[string]int, len(elements))
	for _, element := range elements {
		uses[element.Ref]++
	}
	for i := range elements {
		if uses[elements[i].Ref] > 1 {
			elements[i].Ref = ""
		}
	}
}

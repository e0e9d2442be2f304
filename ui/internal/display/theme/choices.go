package theme

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const dark, light = "dark", "light"

// Choices are the user's, from the config's [theme].
type Choices struct {
	mode    string
	colours [roleCount]color.Color
}

// Set takes one entry of [theme].
func (c *Choices) Set(key, value string) (err error) {
	spelled := strings.NewReplacer("-", "_", " ", "_")
	key, word := spelled.Replace(strings.ToLower(key)), spelled.Replace(strings.ToLower(strings.TrimSpace(value)))
	if key == "mode" {
		if !slices.Contains([]string{"auto", light, dark}, word) {
			return fmt.Errorf("%q must be auto, light or dark", value)
		}
		c.mode = word
		return nil
	}
	var names []string
	for role, l := range looks {
		if l.name != key {
			names = append(names, l.name)
			continue
		}
		if c.colours[role] = parseColour(word); c.colours[role] == nil {
			return fmt.Errorf(`%q is no colour; write a name such as "blue" or "bright-red", a number from 0 to 255, or "#1a2b3c"`, value)
		}
		return nil
	}
	return fmt.Errorf("there is no such role, only mode and %s", strings.Join(names, ", "))
}

// parseColour is nil for what is no colour.
func parseColour(word string) color.Color {
	if digits, isHex := strings.CutPrefix(word, "#"); isHex {
		if len(digits) == 3 {
			digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
		}
		if value, err := strconv.ParseUint(digits, 16, 24); err == nil && len(digits) == 6 {
			return color.RGBA{uint8(value >> 16), uint8(value >> 8), uint8(value), 255}
		}
		return nil
	}
	name, bright := strings.CutPrefix(word, "bright")
	number := slices.Index(strings.Fields("black red green yellow blue magenta cyan white"), strings.TrimPrefix(name, "_"))
	switch given, err := strconv.ParseUint(word, 10, 8); {
	case err == nil && given >= 16:
		return ansi.IndexedColor(given)
	case err == nil:
		return ansi.BasicColor(given)
	case number < 0:
		return nil
	case bright:
		number += 8
	}
	return ansi.BasicColor(number)
}

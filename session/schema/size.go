package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Size is the length of a definition, in bytes of JSON without white space.
type Size int

// SizeOf measures a definition.
func SizeOf(definition json.RawMessage) Size {
	var compact bytes.Buffer
	_ = json.Compact(&compact, definition) // what is no JSON has no size
	return Size(compact.Len())
}

// Tokens is a guess at what a model reads it as, by the rule of thumb of four bytes to a token.
func (s Size) Tokens() int { return (int(s) + 3) / 4 }

func (s Size) String() string {
	if s < 1000 {
		return fmt.Sprintf("%d B", s)
	}
	return fmt.Sprintf("%.1f kB", float64(s)/1000)
}

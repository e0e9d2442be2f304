package tools

import (
	"context"

	"cic/session/internal/spelling"
)

// findTyped tells where a client's own text holds a secret or a password that was typed. It answers null while none has been.
func findTyped(_ context.Context, c *call, a textArgs) error {
	typed := c.pages.Typed.Values()
	if typed.Empty() {
		return c.sayJSON(nil)
	}
	return c.sayJSON(append([]spelling.Span{}, typed.Find(a.Text)...))
}

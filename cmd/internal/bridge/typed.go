package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cic/cmd/internal/config"
	"cic/session"
	"cic/session/schema"
)

// typedChunk keeps a question well within a host's limit on requests.
const typedChunk = 1 << 20

// FindTyped returns the parts of a text that the running hosts know for secrets or passwords, the longest first. It is for
// text that has not come through a host, and reads nothing of a browser. The text is not asked for if no host knows any.
func FindTyped(ctx context.Context, paths config.Paths, text func() string) (parts []string) {
	for _, host := range Hosts(paths) {
		limited, cancel := context.WithTimeout(ctx, listLimit)
		s, err := visit(limited, paths, host, Options{Options: session.Options{Timeout: 10 * listLimit}})
		if err == nil {
			if _, knowsAny := askTyped(limited, s, ""); knowsAny {
				parts = append(parts, typedIn(ctx, s, strings.ToValidUTF8(text(), "?"))...)
			}
			_ = s.Close() // it has only been read
		}
		cancel()
	}
	slices.SortFunc(parts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(parts)
}

func typedIn(ctx context.Context, host session.Caller, text string) (parts []string) {
	for text != "" {
		end := min(len(text), typedChunk)
		line, _, _ := strings.Cut(text[end:], "\n")
		found, _ := askTyped(ctx, host, text[:end+len(line)])
		parts, text = append(parts, found...), text[end+len(line):]
	}
	return parts
}

func askTyped(ctx context.Context, host session.Caller, text string) (parts []string, knowsAny bool) {
	var spans []struct{ Start, End int }
	result, err := host.Call(ctx, session.Call{Method: "cic/findTyped", Args: fmt.Appendf(nil, `{"text":%s}`, schema.String(text)), Poll: true})
	if err != nil || json.Unmarshal([]byte(result.Text()), &spans) != nil {
		return nil, false
	}
	for _, span := range spans {
		if span.Start >= 0 && span.Start < span.End && span.End <= len(text) {
			parts = append(parts, withCutMark(text[span.Start:span.End], text[span.End:]))
		}
	}
	return parts, spans != nil
}

// withCutMark keeps the start of a secret with the mark at which it was cut. Alone it may be the start of any word, and
// hiding all of those would tell how the secret begins.
func withCutMark(part, after string) string {
	if strings.HasPrefix(after, "…") {
		return part + "…"
	}
	return part
}

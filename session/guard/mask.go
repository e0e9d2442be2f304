package guard

import (
	"encoding/json"
	"slices"
	"strings"

	"cic/session"
	"cic/session/internal/jsontext"
	"cic/session/internal/mask"
	"cic/session/internal/spelling"
	"cic/session/schema"
)

const masked = mask.Masked

// cleaned takes the values out of every text of a reply and of its error, and then applies clean, which may be nil.
func cleaned(result *session.Result, err error, values spelling.Set, clean func(string) string) (*session.Result, error) {
	cleanAll := func(texts []string) []string {
		changed := values.ReplaceAll(texts)
		if clean == nil {
			return changed
		}
		if changed == nil {
			changed = slices.Clone(texts)
		}
		for i, text := range changed {
			changed[i] = clean(text)
		}
		if slices.Equal(changed, texts) {
			return nil
		}
		return changed
	}
	if result != nil {
		if raw := jsontext.RewriteReply(result.Raw, cleanAll); string(raw) != string(result.Raw) {
			isError := result.IsError
			result, _ = session.ParseResult(raw) // only strings have changed
			result.IsError = isError
		}
	}
	if err != nil {
		if texts := cleanAll([]string{strings.ToValidUTF8(err.Error(), "\ufffd")}); texts != nil {
			err = session.OutcomeOf(err).Errorf("%s", texts[0])
		}
	}
	return result, err
}

const (
	longestLoggedString    = 500
	longestLoggedArguments = 16 << 10
)

// redacted is a call's arguments as a log may hold them: without typed text, secrets, or the ends of URLs.
func (g *Guard) redacted(call session.Call) json.RawMessage {
	if !json.Valid(call.Args) {
		return json.RawMessage("{}")
	}
	// A script is no typed text, and is what an audit most needs to show. In a batch it cannot be told from the rest.
	isScript := strings.HasPrefix(call.Tool, "javascript")
	out := jsontext.RewriteScalars(withoutPageArguments(call), func(key string, raw json.RawMessage) json.RawMessage {
		value := schema.Plain(raw)
		switch {
		case holdsTypedText(key) && !isScript:
			if onlySecrets(raw) {
				return nil
			}
			value = masked
		case raw[0] != '"':
			return nil
		case key == "url":
			value = ShortURL(g.secrets.scrub(value))
		case len(value) > 24:
			value = g.inForce.shapes().Mask(ShortURLs(g.secrets.scrub(value[:min(len(value), 4*longestLoggedString)])))
		default:
			value = g.secrets.scrub(value)
		}
		if len(value) > longestLoggedString {
			value = strings.ToValidUTF8(value[:longestLoggedString], "") + "…"
		}
		return schema.String(value)
	})
	if len(out) > longestLoggedArguments {
		return json.RawMessage(`{"…":"too long to log"}`)
	}
	return out
}

func holdsTypedText(key string) bool {
	return slices.Contains([]string{"text", "value", "values", "previous", "prompttext", "key", "body", "password", "token", "authorization", "cookie"}, strings.ToLower(key))
}

package session

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cic/session/internal/rpc"
)

const maxPages = 1000

// Tools lists the bridge's tools, through all pages.
func (s *Session) Tools(ctx context.Context) ([]Tool, error) {
	var all []Tool
	err := s.pages(ctx, "tools/list", func(raw json.RawMessage) error {
		page, _, err := ParseTools(raw)
		all = append(all, page...)
		return err
	})
	hasOnlyOtherThings := s.capabilities["tools"] == nil && (s.capabilities["resources"] != nil || s.capabilities["prompts"] != nil)
	if err != nil && (!hasOnlyOtherThings || OutcomeOf(err) != ToolError) {
		return nil, err
	}
	s.noteTaskTools(all)
	if web := s.overHTTP(); web != nil {
		web.tools.Store(&all)
	}
	return all, nil
}

// List gives the entries of resources/list, resources/templates/list or prompts/list, through all pages. A server that
// does not offer the method has none.
func (s *Session) List(ctx context.Context, method string) ([]json.RawMessage, error) {
	kind, _, _ := strings.Cut(method, "/")
	if s.capabilities[kind] == nil {
		return nil, nil
	}
	key := kind
	if method == "resources/templates/list" {
		key = "resourceTemplates"
	}
	var all []json.RawMessage
	err := s.pages(ctx, method, func(raw json.RawMessage) error {
		entries, ok := asObject(raw).array(key)
		if !ok {
			return fmt.Errorf("the result has no %s array", key)
		}
		all = append(all, entries...)
		return nil
	})
	if refusal, refused := errors.AsType[*rpc.Refusal](err); refused && refusal.Code == rpc.CodeNoMethod {
		return nil, nil
	}
	return all, err
}

// pages hands each page of a list to read. An empty cursor is a cursor, but some servers mean the end by it: they then
// refuse it, or begin again.
func (s *Session) pages(ctx context.Context, method string, read func(json.RawMessage) error) error {
	ctx, limit := withLimit(ctx, s.options.Timeout)
	defer limit.end()
	params := []byte("{}")
	seen := map[[sha256.Size]byte]bool{}
	var cursor string
	for page := range maxPages {
		more, afterEmpty := false, page > 0 && cursor == ""
		err := s.request(ctx, Call{Method: method, Args: params, Poll: true}, func(raw json.RawMessage) error {
			sum := sha256.Sum256(raw)
			if afterEmpty && seen[sum] {
				return nil
			}
			seen[sum] = true
			cursor, more = asObject(raw).text("nextCursor")
			return read(raw)
		})
		if afterEmpty && OutcomeOf(err) == ToolError {
			return nil
		}
		if err != nil || !more {
			return err
		}
		params = fmt.Appendf(nil, `{"cursor":%s}`, quote(cursor))
	}
	return Unknown.Errorf("%w: the list goes on past %d pages", ErrUnusable, maxPages)
}

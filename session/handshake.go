package session

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/internal/rpc"
)

// terms are what the handshake has settled. They never change afterwards.
type terms struct {
	server       Server
	capabilities object
	abilities    []string
	// envelope goes with every request, in the protocol version that has no initialize.
	envelope rpc.Meta
}

// discoverLimit bounds the wait for a server that has just refused initialize, and so is awake.
const discoverLimit = 3 * time.Second

// errOtherVersion marks an answer which suggests that the other way to begin would work.
var errOtherVersion = errors.New("it speaks no protocol version that cic knows")

// handshake begins with server/discover over HTTP, where an older server must refuse it. On a pipe an older server
// may answer an early request with silence, or by exiting, so there initialize goes first: a newer one refuses that.
func (s *Session) handshake(ctx context.Context) error {
	if s.overHTTP() != nil {
		err := s.discover(ctx, 0)
		if suggestsOtherVersion(err) {
			err = s.initialize(ctx)
		}
		return explainVersions(err)
	}
	err := s.initialize(ctx)
	if !suggestsOtherVersion(err) {
		return err
	}
	again := explainVersions(s.discover(ctx, min(s.options.Timeout, discoverLimit)))
	if again == nil || errors.Is(again, errOtherVersion) {
		return again
	}
	return explainVersions(err) // it does not know server/discover either, and has said what is wrong
}

func suggestsOtherVersion(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		return !status.deniesAccess()
	}
	return OutcomeOf(err) == ToolError || errors.Is(err, errOtherVersion) || errors.Is(err, ErrUnusable)
}

func explainVersions(err error) error {
	if refusal, refused := errors.AsType[*rpc.Refusal](err); refused && refusal.Code == rpc.CodeUnsupportedVersion {
		var data struct{ Supported []string }
		_ = json.Unmarshal(refusal.Data, &data) // it may be left out
		return fmt.Errorf("%w: it offers %s", errOtherVersion, strings.Join(data.Supported, ", "))
	}
	return err
}

// introduction gives the JSON of who cic is, and of what it can do for a server.
func (s *Session) introduction() (client, capabilities json.RawMessage) {
	capabilities = json.RawMessage("{}")
	if s.person.Ask != nil {
		capabilities = json.RawMessage(`{"elicitation":{"form":{},"url":{}}}`)
	}
	return fmt.Appendf(nil, `{"name":"cic","version":%s}`, quote(cmp.Or(s.options.Version, "dev"))), capabilities
}

func (s *Session) initialize(ctx context.Context) error {
	s.envelope = rpc.Meta{}
	client, capabilities := s.introduction()
	params := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":%s,"clientInfo":%s}`, rpc.OfferedVersion, capabilities, client)
	var version string
	err := s.request(ctx, Call{Method: "initialize", Args: params, Reads: true}, func(raw json.RawMessage) error {
		members := asObject(raw)
		version, _ = members.text("protocolVersion")
		s.learn(version, members["serverInfo"], members)
		return nil
	})
	if err != nil {
		return err
	}
	if !slices.Contains(rpc.Versions(), version) {
		return fmt.Errorf("%w: it offers %q", errOtherVersion, version)
	}
	if web := s.overHTTP(); web != nil {
		web.agree(version, s.options.ToolsChanged != nil)
	}
	s.post(rpc.Notification("notifications/initialized", "{}"))
	return nil
}

func (s *Session) discover(ctx context.Context, timeout time.Duration) error {
	client, capabilities := s.introduction()
	capabilities = rpc.With(capabilities, "extensions", json.RawMessage(`{"`+tasksExtension+`":{}}`))
	s.envelope = rpc.Meta{Version: rpc.StatelessVersion, Client: &client, Capabilities: &capabilities}
	var versions []string
	err := s.request(ctx, Call{Method: "server/discover", Args: json.RawMessage("{}"), Reads: true, Timeout: timeout}, func(raw json.RawMessage) error {
		members := asObject(raw)
		s.learn(rpc.StatelessVersion, asObject(members["_meta"])[rpc.ServerInfoKey], members)
		return json.Unmarshal(members["supportedVersions"], &versions)
	})
	if err != nil {
		return err
	}
	if !slices.Contains(versions, rpc.StatelessVersion) {
		return fmt.Errorf("%w: it offers %s", errOtherVersion, strings.Join(versions, ", "))
	}
	s.listenForChanges()
	return nil
}

// learn takes in a server's account of itself, of which it may leave out any part.
func (s *Session) learn(version string, info json.RawMessage, result object) {
	capabilities := result["capabilities"]
	_ = json.Unmarshal(info, &s.server)
	s.server.Protocol, s.server.Capabilities = version, string(capabilities)
	s.server.Instructions, _ = result.text("instructions")
	var ours rpc.Capabilities
	_ = json.Unmarshal(capabilities, &ours)
	s.capabilities, s.abilities = asObject(capabilities), ours.Experimental.Cic.Abilities
}

// listenForChanges asks for the notifications that an older server sends unasked. The request is never answered.
func (s *Session) listenForChanges() {
	var wanted []string
	for _, kind := range []string{"tools", "resources", "prompts"} {
		if string(asObject(s.capabilities[kind])["listChanged"]) == "true" {
			wanted = append(wanted, `"`+kind+`ListChanged":true`)
		}
	}
	if wanted == nil || s.options.ToolsChanged == nil {
		return
	}
	s.lastID++
	meta, _ := json.Marshal(s.envelope) // strings always encode
	s.post(rpc.Request(s.lastID, listenMethod, fmt.Appendf(nil, `{"notifications":{%s},"_meta":%s}`, strings.Join(wanted, ","), meta)))
}

const listenMethod = "subscriptions/listen"

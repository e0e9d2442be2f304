// Package guard is the layer that every call passes: rules, secrets, limits on agents, the audit log and the pause.
// It also holds the rules that keep a page's text harmless on screen.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/privacy"
	"cic/session/internal/site"
)

// Options say whose calls a guard judges, and by what.
type Options struct {
	Policy Policy
	// Reload, if set, is asked for the policy before each call. It returns the same pointer while nothing has changed.
	Reload func() (*Policy, error)
	Home   Home
	// Client is "cockpit", "cli" or the name of a `cic serve`.
	Client string
	// Agent turns on the limits of Policy.Serve.
	Agent bool
	// InShell is the agent whose command this is, if any.
	InShell ShellAgent
	// Redact holds the patterns of the recording that the client runs in, which are covered in its pictures.
	Redact []string
	// SideBySide lets other calls pass while one waits for its reply. The caller keeps those to one tab in order.
	SideBySide bool
	Bridge     string
	// Tools lists the bridge's tools. It is called only when a call cannot be judged without knowing the bridge.
	Tools func(context.Context) ([]session.Tool, error)
	// ChecksRules has every call refused while a rule denies a tool that neither this bridge nor a known one has.
	ChecksRules bool
}

// Guard is a session.Caller that judges, records and cleans the calls that it passes on.
type Guard struct {
	Options
	next session.Caller
	// turn keeps another call from moving a tab between the look at its site and the call that was judged by it.
	// With SideBySide, the caller sees to that.
	turn    chan struct{}
	audit   auditLog
	step    openStep
	secrets secrets
	typings typings
	latest  atomic.Pointer[loaded]

	// Guarded by turn, as Policy is.
	inForce *loaded
	// checked is the last policy whose rules have been found to name only tools that exist.
	checked *Policy
	browser *browser.Browser
	granted map[string]Answer
	fields  fieldMemory
	// seen is the last known site of each tab, for the audit log only.
	seen map[int64]string
}

// New puts a guard in front of next. The policy must have passed Check.
func New(next session.Caller, options Options) *Guard {
	g := &Guard{
		Options: options, next: next, turn: make(chan struct{}, 1), granted: map[string]Answer{}, seen: map[int64]string{},
		audit: auditLog{dir: options.Home.auditDir(), settings: options.Policy.Audit},
	}
	g.typings.dir = filepath.Join(options.Home.StateDir, "typed", shortHash(options.Bridge))
	g.inForce = g.load(&options.Policy)
	g.Policy = g.inForce.Policy
	return g
}

// Close releases the audit log.
func (g *Guard) Close() error {
	g.endStep()
	return g.audit.close()
}

// refusal is the reason that a call is blocked.
type refusal string

// ErrPaused is wrapped in the error of every call that is refused because of the pause.
var ErrPaused error = refusal("cic is paused; `cic resume` ends that")

func (r refusal) Error() string { return "BLOCKED_BY_POLICY: " + string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// Call implements session.Caller. A refusal is a tool error, with a result that says the same.
func (g *Guard) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	r := newRequest(call)
	if err := g.recallTyped(ctx); err != nil {
		return textResult(true, err.Error()), session.ToolError.Errorf("%w", err)
	}
	// A poll that borrows the power of a second tool is no mere list.
	if call.Poll && !r.OnPage && len(r.Tools) == 1 {
		return g.listTabs(ctx, r)
	}
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return nil, session.NotSent.Errorf("%w while waiting for an earlier call", context.Cause(ctx))
	}
	return g.pass(ctx, r)
}

// listTabs is for cic's own background look at a list of tabs, which rules do not hide. It waits for no other call and
// asks nobody, but the pause stops it, and so does a rule that denies what a method stands for.
func (g *Guard) listTabs(ctx context.Context, r *request) (*session.Result, error) {
	now, err := g.reload()
	if g.Home.Paused() {
		err = ErrPaused
	} else if g.Agent && r.ForPerson {
		err = errForPerson
	} else if r.call.Method != "" {
		if verdicts := now.judge(g.use(r), nil); len(verdicts) > 0 && verdicts[0].effect == deny {
			err = refuse("%s denies %s to %s", verdicts[0].rule, r.name(), g.Client)
		}
	}
	if err != nil {
		return textResult(true, err.Error()), session.ToolError.Errorf("%w", err)
	}
	result, err := g.send(ctx, r.call)
	return g.withoutDeniedTabs(r, result, err)
}

func (g *Guard) use(r *request) use {
	u := use{clients: g.clientNames(), tools: r.Tools}
	if r.call.Method != "" {
		u.also = append(u.also, r.call.Method)
	}
	if r.Pictures && r.Tools[0] == "computer" {
		u.also = append(u.also, "screenshot")
	}
	return u
}

// request is one call on its way through.
type request struct {
	browser.Subject
	call     session.Call
	pageTool pageTool
	// unclear says why the arguments cannot be trusted to mean what Subject says.
	unclear error
	// hosts are the sites that the call touches, as far as they have been learned.
	hosts   []string
	tabs    []browser.Tab
	located bool
	// steps is set for a batch that has to be sent one step at a time.
	steps    []session.Call
	decision string
	// failedLookup is the bridge's answer for a target that stands for no one element.
	failedLookup *session.Result
	// typed are the secrets that have been filled in.
	typed []privacy.Typed
}

func newRequest(call session.Call) *request {
	subject, unclear := browser.SubjectOf(call)
	return &request{call: call, Subject: subject, pageTool: pageToolOf(call), unclear: unclear}
}

func (r *request) name() string { return cmp.Or(r.logged().Tool, r.call.Method) }

// addresses are those that the call names, and those of its tabs if they have been looked at.
func (r *request) addresses() []string {
	addresses := slices.Clone(r.Targets)
	for _, tab := range r.tabs {
		addresses = append(addresses, tab.URL)
	}
	return addresses
}

func (g *Guard) pass(ctx context.Context, r *request) (result *session.Result, err error) {
	call, err := g.admit(ctx, r)
	if err == nil && r.steps == nil {
		err = g.admitUncovered(ctx, r)
	}
	entry := g.entry(r)
	if err == nil && !call.Poll {
		err = g.begin(r.call, entry)
		if err != nil {
			return nil, session.NotSent.Errorf("the audit log cannot be written, so nothing was sent: %w", err)
		}
	}
	started := time.Now()
	switch {
	case r.failedLookup != nil:
		result = r.failedLookup
	case err != nil:
		entry.Decision = deny
	case r.steps != nil:
		result, err = g.runSteps(ctx, r.steps, browser.GoesOn(r.call))
	default:
		result, err = g.sendInTurn(g.filterFor(ctx, r).In(ctx), call)
		if withheld := g.review(ctx, r, result); withheld != nil {
			result, err, entry.Decision = nil, withheld, "withheld"
		}
		result, err = g.withoutDeniedTabs(r, result, err)
		result = g.withoutUnsurePictures(ctx, r, result)
	}
	if blocked, ok := errors.AsType[refusal](err); ok && result == nil {
		result, err, entry.Reason = textResult(true, blocked.Error()), session.ToolError.Errorf("%w", blocked), string(blocked)
	}
	if !call.Poll {
		entry.Site = cmp.Or(declaringSite(r, result), entry.Site, g.seen[r.Tab])
		entry.end(result, err, time.Since(started))
		g.end(r.call, entry, err != nil)
	}
	return result, err
}

// admit judges a call, and returns it with its secrets filled in.
func (g *Guard) admit(ctx context.Context, r *request) (session.Call, error) {
	if g.Home.Paused() {
		return r.call, ErrPaused
	}
	if err := g.followConfig(); err != nil {
		return r.call, err
	}
	if len(g.Policy.Rules) == 0 && !g.Agent && !mentionsSecret(r.call.Args) && !g.goesOnForBridge(r.call) {
		return r.call, nil
	}
	if err := g.checkRuleTools(ctx); err != nil {
		return r.call, err
	}
	if r.unclear != nil {
		return r.call, refuse("the call cannot be judged: %v", r.unclear)
	}
	if err := g.applyRules(ctx, r); err != nil {
		return r.call, err
	}
	steps, err := browser.Steps(r.call)
	if err != nil {
		return r.call, refuse("the call cannot be judged: %v", err)
	}
	if steps != nil {
		return r.call, g.admitBatch(ctx, r, steps)
	}
	call, err := g.pinTarget(ctx, r)
	if err == nil {
		err = g.limitAgent(ctx, r)
	}
	if err == nil {
		call, err = g.fillSecrets(ctx, r, call)
	}
	// Asking, or fetching a secret, may have taken a while.
	if err == nil && g.Home.Paused() {
		err = ErrPaused
	}
	return call, err
}

func (g *Guard) applyRules(ctx context.Context, r *request) error {
	if g.Policy.siteMatters(g.use(r)) {
		if err := g.locate(ctx, r); err != nil {
			return refuse("a site rule might apply, and the site cannot be learned: %v", err)
		}
	}
	for _, v := range g.Policy.judge(g.use(r), r.hosts) {
		if v.effect == deny {
			return refuse("%s denies %s to %s", v.rule, r.name(), g.Client)
		}
		if err := g.askPerson(ctx, r, v); err != nil {
			return err
		}
	}
	return nil
}

// locate learns the live site of each tab that the call could touch, and the sites that it names.
func (g *Guard) locate(ctx context.Context, r *request) error {
	b, err := g.bridge(ctx)
	if err == nil && r.OnPage {
		r.tabs, err = b.Touched(ctx, r.Subject)
	}
	if err != nil {
		return err
	}
	declarer, err := r.pageTool.origin(ctx, b, r.Tab)
	if err != nil {
		return err
	}
	for _, address := range append(r.addresses(), declarer) {
		if (browser.Tab{URL: address}).Blank() {
			continue
		}
		parsed, err := site.Parse(address)
		if err != nil {
			return err
		}
		r.hosts = append(r.hosts, parsed.Host)
	}
	r.hosts, r.located = slices.Compact(r.hosts), true
	return nil
}

func (g *Guard) bridge(ctx context.Context) (*browser.Browser, error) {
	if g.browser == nil || !g.browser.Recognised() {
		tools, err := g.Tools(ctx)
		if err != nil {
			return nil, err
		}
		g.browser = browser.New(g.next, append([]session.Tool{}, tools...))
	}
	return g.browser, nil
}

// sendInTurn is send for a call that has the turn.
func (g *Guard) sendInTurn(ctx context.Context, call session.Call) (*session.Result, error) {
	if g.SideBySide {
		<-g.turn
		defer func() { g.turn <- struct{}{} }()
	}
	return g.send(ctx, call)
}

// send makes the call, and cleans whatever comes back.
func (g *Guard) send(ctx context.Context, call session.Call) (*session.Result, error) {
	result, err := g.next.Call(ctx, call)
	_, secrets := g.secrets.all()
	switch {
	case g.Agent:
		return cleaned(result, err, secrets, g.latest.Load().shapes().Mask)
	case !secrets.Empty():
		return cleaned(result, err, secrets, nil)
	}
	return result, err
}

// Clean treats a text that has not come through Call as a reply is treated.
func (g *Guard) Clean(text string) string {
	text = g.secrets.scrub(text)
	if g.Agent {
		text = g.latest.Load().shapes().Mask(text)
	}
	return text
}

// tabOnly is a fresh look at the call's tab, without the addresses that the call names.
func (r *request) tabOnly() *request {
	look := &request{Subject: r.Subject, pageTool: r.pageTool}
	look.OnPage, look.Targets = true, nil
	return look
}

func (g *Guard) entry(r *request) Entry {
	entry := Entry{
		Client: g.Client, Agent: g.agentName(), Bridge: g.Bridge, Tool: r.name(), Tab: max(0, r.Tab),
		Site: strings.Join(r.hosts, " "), Decision: cmp.Or(r.decision, allow),
	}
	if entry.Site == "" && r.Targets != nil {
		target, _ := site.Parse(r.Targets[0])
		entry.Site = target.Host
	}
	if !g.Policy.Audit.Off && !r.call.Poll {
		entry.start(g.redacted(r.logged()))
	}
	return entry
}

// reasonOf is a refusal's reason without its prefix, and any other error's text.
func reasonOf(err error) string {
	if blocked, ok := errors.AsType[refusal](err); ok {
		return string(blocked)
	}
	return err.Error()
}

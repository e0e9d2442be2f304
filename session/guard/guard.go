// Package guard is the layer that every call passes: rules, secrets, limits on agents, the audit log and the pause.
// It also holds the rules that keep a page's text harmless on screen.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard/internal/site"
)

// Options say whose calls a guard judges, and by what.
type Options struct {
	Policy Policy
	Home   Home
	// Client is "cockpit", "cli" or the name of a `cic serve`.
	Client string
	// Agent turns on the limits of Policy.Serve.
	Agent  bool
	Bridge string
	// Tools lists the bridge's tools. It is called only when a call cannot be judged without knowing the bridge.
	Tools func(context.Context) ([]session.Tool, error)
}

// Guard is a session.Caller that judges, records and cleans the calls that it passes on.
type Guard struct {
	Options
	next session.Caller
	// turn keeps another call from moving a tab between the look at its site and the call that was judged by it.
	turn    chan struct{}
	audit   auditLog
	secrets secrets
	masker  func() *masker

	// Guarded by turn.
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
		audit:  auditLog{dir: options.Home.auditDir(), settings: options.Policy.Audit},
		masker: sync.OnceValue(func() *masker { return newMasker(options.Policy.Serve) }),
	}
	g.secrets.learnFromEnvironment(options.Policy.Secrets)
	return g
}

// Close releases the audit log.
func (g *Guard) Close() error { return g.audit.close() }

// refusal is the reason that a call is blocked.
type refusal string

const errPaused refusal = "cic is paused; `cic resume` ends that"

func (r refusal) Error() string { return "BLOCKED_BY_POLICY: " + string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// Call implements session.Caller. A refusal is a tool error, with a result that says the same.
func (g *Guard) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	p := newPassage(call)
	if call.Poll && (!p.OnPage || call.Method != "") {
		return g.send(ctx, call) // cic's own look at the list of tabs
	}
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return nil, session.NotSent.Errorf("%w while waiting for an earlier call", context.Cause(ctx))
	}
	return g.pass(ctx, p)
}

// passage is one call on its way through.
type passage struct {
	browser.Subject
	call session.Call
	// unclear says why the arguments cannot be trusted to mean what Subject says.
	unclear error
	// hosts are the sites that the call touches, as far as they have been learned.
	hosts   []string
	tabs    []browser.Tab
	located bool
	// steps is set for a batch that has to be sent one step at a time.
	steps    []session.Call
	decision string
}

func newPassage(call session.Call) *passage {
	subject, unclear := browser.SubjectOf(call)
	return &passage{call: call, Subject: subject, unclear: unclear}
}

// addresses are those that the call names, and those of its tabs if they have been looked at.
func (p *passage) addresses() []string {
	addresses := slices.Clone(p.Targets)
	for _, tab := range p.tabs {
		addresses = append(addresses, tab.URL)
	}
	return addresses
}

func (g *Guard) pass(ctx context.Context, p *passage) (result *session.Result, err error) {
	call, err := g.admit(ctx, p)
	entry := g.entry(p)
	if err == nil && !call.Poll {
		if err = g.audit.write(entry); err != nil {
			return nil, session.NotSent.Errorf("the audit log cannot be written, so nothing was sent: %w", err)
		}
	}
	started := time.Now()
	switch {
	case err != nil:
		entry.Decision = deny
	case p.steps != nil:
		result, err = g.runSteps(ctx, p.steps)
	default:
		result, err = g.send(ctx, call)
		if withheld := g.review(ctx, p, result); withheld != nil {
			result, err, entry.Decision = nil, withheld, "withheld"
		}
	}
	if blocked, ok := errors.AsType[refusal](err); ok && result == nil {
		result, err, entry.Reason = textResult(true, blocked.Error()), session.ToolError.Errorf("%w", blocked), string(blocked)
	}
	if !call.Poll {
		entry.Site = cmp.Or(entry.Site, g.seen[p.Tab])
		entry.end(result, err, time.Since(started))
		_ = g.audit.write(entry) // the call has happened, and its outcome must reach the caller regardless
	}
	return result, err
}

// admit judges a call, and returns it with its secrets filled in.
func (g *Guard) admit(ctx context.Context, p *passage) (session.Call, error) {
	if g.Home.Paused() {
		return p.call, errPaused
	}
	if p.call.Method != "" || len(g.Policy.Rules) == 0 && !g.Agent && !mentionsSecret(p.call.Args) {
		return p.call, nil
	}
	if p.unclear != nil {
		return p.call, refuse("the call cannot be judged: %v", p.unclear)
	}
	if err := g.applyRules(ctx, p); err != nil {
		return p.call, err
	}
	steps, err := browser.Steps(p.call)
	if err != nil {
		return p.call, refuse("the call cannot be judged: %v", err)
	}
	if steps != nil {
		return p.call, g.admitBatch(ctx, p, steps)
	}
	if err := g.limitAgent(ctx, p); err != nil {
		return p.call, err
	}
	call, err := g.fillSecrets(ctx, p)
	// Asking, or fetching a secret, may have taken a while.
	if err == nil && g.Home.Paused() {
		err = errPaused
	}
	return call, err
}

func (g *Guard) applyRules(ctx context.Context, p *passage) error {
	if g.Policy.siteMatters(g.Client, p.Tools) {
		if err := g.locate(ctx, p); err != nil {
			return refuse("a site rule might apply, and the site cannot be learned: %v", err)
		}
	}
	for _, v := range g.Policy.judge(g.Client, p.Tools, p.hosts) {
		if v.effect == deny {
			return refuse("%s denies %s to %s", v.rule, p.call.Tool, g.Client)
		}
		if err := g.askPerson(ctx, p, v); err != nil {
			return err
		}
	}
	return nil
}

// locate learns the live site of each tab that the call could touch, and the sites that it names.
func (g *Guard) locate(ctx context.Context, p *passage) error {
	b, err := g.bridge(ctx)
	if err == nil && p.OnPage {
		p.tabs, err = b.Touched(ctx, p.Subject)
	}
	if err != nil {
		return err
	}
	for _, address := range p.addresses() {
		if (browser.Tab{URL: address}).Blank() {
			continue
		}
		parsed, err := site.Parse(address)
		if err != nil {
			return err
		}
		p.hosts = append(p.hosts, parsed.Host)
	}
	p.hosts, p.located = slices.Compact(p.hosts), true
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

// send makes the call, and cleans whatever comes back.
func (g *Guard) send(ctx context.Context, call session.Call) (*session.Result, error) {
	result, err := g.next.Call(ctx, call)
	if !g.Agent && !g.secrets.any() {
		return result, err
	}
	return cleaned(result, err, func(text string) string {
		if text = g.secrets.scrub(text); g.Agent {
			text = g.masker().mask(text)
		}
		return text
	})
}

// review withholds a reply if the tab has meanwhile reached a page that may not be read, as by a redirect.
func (g *Guard) review(ctx context.Context, p *passage, result *session.Result) error {
	if result == nil || p.call.Method != "" {
		return nil
	}
	if landed := browser.AddressIn(result, p.Tab); landed != "" {
		address, _ := site.Parse(landed)
		if len(g.seen) > 1000 {
			clear(g.seen)
		}
		if g.seen[p.Tab] = address.Host; g.offLimits(landed) && !result.IsError {
			return refuse("the call was made, but the tab is on a page that agents may not read (serve.allow_internal_pages)")
		}
	}
	if g.Agent {
		g.fields.learn(g.browser, p, result)
	}
	if !p.located || !p.OnPage && p.Targets == nil {
		return nil
	}
	return g.reviewSite(ctx, p)
}

func (g *Guard) reviewSite(ctx context.Context, p *passage) error {
	const withheld = "the call was made, but its reply is withheld: "
	after := p.tabOnly()
	switch err := g.locate(ctx, after); {
	case errors.Is(err, browser.ErrNoSuchTab), err == nil && after.hosts == nil:
		return nil // a tab that is gone or blank has nothing to give away
	case err != nil:
		return refuse(withheld+"the site that the tab is now on cannot be learned: %v", err)
	}
	approved := g.Policy.judge(g.Client, p.Tools, p.hosts)
	for _, v := range g.Policy.judge(g.Client, p.Tools, after.hosts) {
		if v.effect == deny || !slices.Contains(approved, v) && g.granted[v.rule] != AllowForNow {
			return refuse(withheld+"%s covers the page that the tab is now on", v.rule)
		}
	}
	return nil
}

// tabOnly is a fresh look at the call's tab, without the addresses that the call names.
func (p *passage) tabOnly() *passage {
	look := &passage{Subject: p.Subject}
	look.OnPage, look.Targets = true, nil
	return look
}

func (g *Guard) entry(p *passage) Entry {
	entry := Entry{
		Client: g.Client, Bridge: g.Bridge, Tool: cmp.Or(p.call.Tool, p.call.Method), Tab: max(0, p.Tab),
		Site: strings.Join(p.hosts, " "), Decision: cmp.Or(p.decision, allow),
	}
	if entry.Site == "" && p.Targets != nil {
		target, _ := site.Parse(p.Targets[0])
		entry.Site = target.Host
	}
	if !g.Policy.Audit.Off && !p.call.Poll {
		entry.start(g.redacted(p.call))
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

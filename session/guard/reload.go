package guard

import (
	"sync"

	"cic/session/internal/mask"
)

// loaded is one reading of the config.
type loaded struct {
	// Policy is the plain form of written.
	Policy
	written *Policy
	shapes  func() *mask.Shapes
}

func (g *Guard) load(policy *Policy) *loaded {
	g.secrets.learnFromEnvironment(policy.Secrets)
	now := &loaded{policy.plain(), policy, sync.OnceValue(func() *mask.Shapes { return mask.NewShapes(!policy.Serve.AllowTokensInResults, policy.Serve.Mask) })}
	g.latest.Store(now)
	return now
}

// reload returns the policy as it is now or, with a refusal, as it was when it could last be read.
func (g *Guard) reload() (*loaded, error) {
	last := g.latest.Load()
	if g.Reload == nil {
		return last, nil
	}
	policy, err := g.Reload()
	if err != nil {
		return last, refuse("the config cannot be read: %v", err)
	}
	if policy == last.written {
		return last, nil
	}
	return g.load(policy), nil
}

// followConfig puts the present policy in force for the call whose turn it is. What a person allowed under other rules
// no longer holds.
func (g *Guard) followConfig() error {
	now, err := g.reload()
	if now != g.inForce {
		g.inForce, g.Policy, g.audit.settings = now, now.Policy, now.Audit
		clear(g.granted)
	}
	return err
}

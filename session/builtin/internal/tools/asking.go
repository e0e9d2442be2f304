package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/handover"
)

func askingTools() []*tool {
	tools := []*tool{
		define(handover.RequestTab, adjusts, requestTab,
			"Ask the person to lend you one of their own open tabs, still signed in, and wait. They pick one or refuse. It joins your group, and goes back when you end."),
		define(handover.AskPerson, adjusts, askPerson,
			"Hand a tab of your group to the person, for a sign-in, a code or a captcha, and wait until they are done or refuse. Meanwhile you can neither read nor drive it, and what they type stays hidden from you."),
		define(handover.ClearSiteData, acts, clearSiteData,
			"Clear the cookies, storage, caches and service workers of the tab's site, which signs the person out there. It asks them first, and waits."),
	}
	for _, t := range tools {
		t.unlimited = true
	}
	return tools
}

// handoverMethods are a visitor's.
func handoverMethods() []*tool {
	return []*tool{
		handle("cic/handovers", func(ctx context.Context, c *call, _ struct{}) error { return c.answer(c.consent.State(ctx)) }),
		handle("cic/answer", func(ctx context.Context, c *call, a handover.Answer) error {
			return c.answer(struct{}{}, c.consent.Answer(ctx, a))
		}),
		handle("cic/takeOver", func(ctx context.Context, c *call, a adoptArgs) error {
			return c.answer(struct{}{}, c.consent.TakeOver(ctx, a.TabID))
		}),
		handle("cic/giveBack", func(_ context.Context, c *call, a adoptArgs) error {
			return c.answer(struct{}{}, c.consent.GiveBack(a.TabID))
		}),
		handle("cic/cleanUp", func(ctx context.Context, c *call, a cleanUpArgs) error {
			return c.answer(c.consent.CleanUp(ctx, a.Client))
		}),
		handle("cic/peek", peek),
	}
}

type cleanUpArgs struct {
	Client string `json:"client"`
}

type requestArgs struct {
	Reason  string  `json:"reason" required:"true" doc:"Why you need it, in a sentence for the person."`
	Site    string  `json:"site" doc:"The site that the tab is on, such as mail.example."`
	Words   string  `json:"words" doc:"Words in its title or URL."`
	Timeout float64 `json:"timeout" default:"120" range:"1 1800" doc:"Seconds to wait for the answer."`
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// withdrawn marks the end of a request that its client gave up, which leaves nothing in doubt.
func withdrawn(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: %w", page.ErrNotBegun, err)
	}
	return err
}

func requestTab(ctx context.Context, c *call, a requestArgs) error {
	tab, err := c.consent.RequestTab(ctx, c.Peer, a.Reason, a.Site+" "+a.Words, seconds(a.Timeout))
	if err != nil {
		return withdrawn(ctx, err)
	}
	c.moved, c.result.Meta.Effects.NewTabs = true, []int{tab}
	c.say("The person has lent you a tab. Tab ID: %d", tab)
	return nil
}

type askPersonArgs struct {
	onTab
	Reason  string  `json:"reason" required:"true" doc:"What they are to do there, in a sentence."`
	Timeout float64 `json:"timeout" default:"300" range:"1 1800" doc:"Seconds to wait for them."`
}

func askPerson(ctx context.Context, c *call, a askPersonArgs) error {
	c.tab, c.moved = nil, true // its driver ends now
	if err := c.consent.AskPerson(ctx, c.Peer, a.TabID, a.Reason, seconds(a.Timeout)); err != nil {
		return withdrawn(ctx, err)
	}
	c.say("The person is done, and tab %d is yours again. Read the page anew: its refs, logs and mocks have gone.", a.TabID)
	return nil
}

func peek(ctx context.Context, c *call, a adoptArgs) error {
	var tab struct{ Incognito bool }
	if c.link.Call(ctx, &tab, "tabs.get", a.TabID) != nil || tab.Incognito {
		return errors.New("that tab is not open, or is incognito")
	}
	c.Subscriber.endPeek()
	c.Subscriber.peeked.Store(int64(a.TabID))
	return c.sayJSON(struct{}{})
}

// endPeek lets go of the tab, unless a client has used it.
func (s *Subscriber) endPeek() {
	if tab := int(s.peeked.Swap(0)); tab != 0 && s.runner.pages.GroupOf(tab) == "" {
		s.runner.pages.Release(tab)
	}
}

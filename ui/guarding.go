package ui

import (
	"context"
	"fmt"
	"os"
	"time"

	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui/internal/history"
	"cic/ui/internal/overlay"
)

// watchGuard follows the pause and the other clients' calls, and takes the questions of rules that ask.
func (m *model) watchGuard() {
	home := m.options.Guard
	complain := func(what string, err error) func() {
		if err == nil {
			return nil
		}
		return func() { m.warn(what + ": " + err.Error()) }
	}
	m.spawn(func() func() {
		var entries []guard.Entry
		wasPaused := false
		return complain("other clients' calls cannot be shown", home.ReadAudit(true).Follow(m.ctx, func(entry guard.Entry) {
			if entry.PID != os.Getpid() {
				entries = append(entries, entry)
			}
		}, func() {
			if paused, fresh := home.Paused(), entries; paused != wasPaused || fresh != nil {
				wasPaused, entries = paused, nil
				m.post(func() {
					m.setPaused(paused)
					m.logOthers(fresh)
				})
			}
		}))
	})
	m.spawn(func() func() {
		return complain("rules that ask will deny, because questions cannot reach this cockpit", home.AnswerQuestions(m.ctx, m.decide))
	})
}

func (m *model) logOthers(entries []guard.Entry) {
	// The log holds only so many, and a busy script can make thousands between two looks.
	for _, entry := range entries[max(0, len(entries)-500):] {
		record := m.log.Running(entry.ID)
		if record == nil {
			record = &history.Record{AuditID: entry.ID, Client: entry.Client, Started: entry.Time.Local(), Call: session.Call{Tool: entry.Tool, Args: entry.Arguments}}
			m.log.Add(record)
		}
		for outcome := session.OK; outcome <= session.NotSent; outcome++ {
			if outcome.String() != entry.Outcome {
				continue
			}
			record.Ended, record.Duration = true, time.Duration(entry.DurationMS*float64(time.Millisecond))
			if entry.Reason != "" {
				record.Err = outcome.Errorf("Blocked: %s", entry.Reason)
			} else if outcome != session.OK {
				record.Err = outcome.Errorf("The call ended as: %s.", outcome)
			}
			m.callEnded(record)
		}
	}
}

// decide puts a question on screen and waits, in the background, for the answer.
func (m *model) decide(ctx context.Context, q guard.Question) guard.Answer {
	answers := make(chan guard.Answer, 1)
	answer := func(a guard.Answer) func() { return func() { answers <- a } }
	where := ""
	if q.Site != "" {
		where = " on " + q.Site
	}
	arguments := ""
	members, _ := schema.Members(q.Arguments)
	for _, member := range members {
		arguments += "\n" + guard.Line(member.Key+": "+schema.Plain(member.Value))
	}
	menu := &overlay.Menu{
		Title: "Allow this call?", Cancel: answer(guard.Deny),
		Message: fmt.Sprintf("%s wants to call %s%s.\nAsked by %s.\n%s", q.Client, q.Tool, where, q.Rule, arguments),
		// The box may appear in a pause of typing, so no letter or editing key allows anything.
		Choices: []overlay.Choice{
			{Key: "ctrl+n", Label: "Deny", Run: answer(guard.Deny)},
			{Key: "ctrl+y", Label: "Allow once", Run: answer(guard.AllowOnce)},
			{Key: "ctrl+t", Label: "Allow such calls until this client disconnects", Run: answer(guard.AllowForNow)},
		},
		ArrowsOnly: true,
	}
	m.post(func() { m.interject(menu) })
	select {
	case a := <-answers:
		return a
	case <-ctx.Done():
		m.post(func() { m.dismiss(menu) })
		return guard.Deny
	}
}

func (m *model) setPaused(paused bool) {
	if m.paused && !paused {
		m.browsing.asked = wanted{} // a reading may have been refused meanwhile
	}
	m.paused = paused
}

func (m *model) togglePause() {
	if err := m.options.Guard.SetPaused(!m.paused); err != nil {
		m.warn(err.Error())
		return
	}
	if m.setPaused(!m.paused); m.paused {
		m.inform(m.say("Paused: every cic client's calls are refused. {pause} resumes."))
	} else {
		m.succeed("Resumed")
	}
}

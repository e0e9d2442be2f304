package link

import (
	"context"

	"cic/session"
)

// Question is a server's, on its way to the user.
type Question struct {
	session.Question
	answers chan session.Answer
	// Withdrawn is set once the server no longer waits for the answer.
	Withdrawn bool
}

// Answer sends the first answer, and drops any later one.
func (q *Question) Answer(answer session.Answer) {
	select {
	case q.answers <- answer:
	default:
	}
}

// person is the user, as the session of one connection sees them.
func (c *connection) person(l *Link) session.Person {
	return session.Person{
		Trace:    l.options.Trace,
		Progress: func(progress session.Progress) { c.progress.Store(&progress) },
		Ask: func(ctx context.Context, asked session.Question) session.Answer {
			q := &Question{Question: asked, answers: make(chan session.Answer, 1)}
			l.post(c, func() { l.Tell(Event{Kind: Asked, Question: q}) })
			select {
			case answer := <-q.answers:
				return answer
			case <-ctx.Done():
				l.options.Loop.Post(func() { q.Withdrawn = true })
				return session.Answer{Action: "cancel"}
			}
		},
	}
}

// Progress is the bridge's last word on the job, which may be nil, as may the word. The spinner's redrawing shows it.
func (j *Job) Progress() *session.Progress {
	if j == nil {
		return nil
	}
	return j.progress.Load()
}

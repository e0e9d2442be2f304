package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session/internal/sockets"
)

const answerTimeout = 2 * time.Minute

// Question is a call that a rule wants a person to decide on. Its text is not yet safe for a terminal.
type Question struct {
	Client    string          `json:"client"`
	Tool      string          `json:"tool"`
	Site      string          `json:"site"`
	Rule      string          `json:"rule"`
	Arguments json.RawMessage `json:"arguments"`
}

// Answer is a person's decision.
type Answer int

// The answers.
const (
	Deny Answer = iota
	AllowOnce
	// AllowForNow also covers the client's later calls under the same rule, until it disconnects. For a site rule, it
	// covers only this site.
	AllowForNow
)

func (g *Guard) askPerson(ctx context.Context, r *request, v verdict) error {
	r.decision = "approved"
	// cic's own background reads, and a step's later calls, follow from a call that was approved.
	earlier, asked := g.granted[v.rule]
	followsApproval := r.call.Poll || g.step.continues(r.call)
	if earlier == AllowForNow || earlier == AllowOnce && followsApproval {
		return nil
	}
	if asked && r.call.Poll {
		return refuse("%s asks a person about %s, and the answer was no", v.rule, r.name())
	}
	answer, err := g.Home.ask(ctx, Question{g.Client, r.name(), strings.Join(r.hosts, ", "), v.rule, g.redacted(r.logged())})
	if err != nil {
		return refuse("%s asks a person about %s, and %v", v.rule, r.name(), err)
	}
	g.granted[v.rule] = answer
	if answer == Deny {
		return refuse("%s asks a person about %s, and the answer was no", v.rule, r.name())
	}
	if !r.located {
		return nil
	}
	now := request{Subject: r.Subject, pageTool: r.pageTool}
	if g.locate(ctx, &now) != nil || !slices.Equal(now.hosts, r.hosts) {
		return refuse("the tab left the site that was approved under %s", v.rule)
	}
	return nil
}

const askPrefix = "ask-"

func ownAskSocket() string { return fmt.Sprint(askPrefix, os.Getpid()) }

// ask puts the question to this process's own cockpit if it is one, and otherwise to any that is open.
func (h Home) ask(ctx context.Context, question Question) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	dir := sockets.Dir(h.RuntimeDir)
	for _, name := range append([]string{ownAskSocket()}, dir.Names(askPrefix)...) {
		if conn, err := dir.Dial(name); err == nil {
			return exchange(ctx, conn, question)
		}
	}
	return Deny, errors.New("no cockpit is open to ask in")
}

func exchange(ctx context.Context, conn net.Conn, question Question) (answer Answer, err error) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if json.NewEncoder(conn).Encode(question) != nil || json.NewDecoder(conn).Decode(&answer) != nil {
		return Deny, errors.New("nobody answered")
	}
	return answer, nil
}

// AnswerQuestions takes the questions of every client until ctx ends. The context given to decide ends when the client
// stops waiting.
func (h Home) AnswerQuestions(ctx context.Context, decide func(context.Context, Question) Answer) error {
	if h.ForAgent {
		return nil
	}
	dir := sockets.Dir(h.RuntimeDir)
	if err := dir.Prepare(); err != nil {
		return err
	}
	defer dir.Tidy()
	listener, err := dir.Listen(ownAskSocket())
	if err != nil {
		return err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	var askers sync.WaitGroup
	defer askers.Wait()
	sockets.AcceptAll(listener, func(conn net.Conn) {
		askers.Go(func() {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			var question Question
			if json.NewDecoder(io.LimitReader(conn, 1<<20)).Decode(&question) != nil {
				return
			}
			askers.Go(func() {
				_, _ = io.Copy(io.Discard, conn)
				cancel()
			})
			_ = json.NewEncoder(conn).Encode(decide(ctx, question))
		})
	})
	return nil
}

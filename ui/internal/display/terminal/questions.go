package terminal

import (
	"os"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// answerWait is how long after a question its answer is reckoned with. A later one is still understood.
const answerWait = 500 * time.Millisecond

// questions keeps track of what the terminal has yet to answer. Each batch ends with the one question that every terminal
// answers, so that answer means that no other will come.
type questions struct {
	mu    sync.Mutex
	open  int
	until time.Time
}

// Ask sends questions to the terminal, and does not wait. Update gets each Answer, and the device's attributes last.
func (s *Screen) Ask(sequences string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.canvas.ours && !s.conversing {
		return
	}
	s.questions.mu.Lock()
	s.questions.open++
	s.questions.until = time.Now().Add(answerWait)
	s.questions.mu.Unlock()
	// A terminal that does not know a question may print it, so its row is erased or painted again.
	sequences += ansi.RequestPrimaryDeviceAttributes
	if s.conversing {
		_, _ = s.out.WriteString(sequences + "\r" + ansi.EraseLineRight)
		return
	}
	_, _ = s.out.WriteString(ansi.CursorHomePosition + sequences)
	if len(s.canvas.actual) > 0 {
		s.canvas.actual[0] = unknownRow
	}
}

func (q *questions) note(answer Answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if time.Now().Before(q.until) {
		q.until = time.Now().Add(answerWait)
	}
	if _, last := answer.Event.(uv.PrimaryDeviceAttributesEvent); last {
		q.open = max(0, q.open-1)
	}
}

// timeLeft is how much longer an answer may take. It is not positive when none is due.
func (q *questions) timeLeft() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == 0 {
		return 0
	}
	return time.Until(q.until)
}

// await keeps an answer that is on its way from being typed into the next program.
func (q *questions) await() {
	for q.timeLeft() > 0 {
		time.Sleep(5 * time.Millisecond)
	}
}

// Exchange is for a command that draws no screen. It sends what start asks, and hands each answer to take, until no more
// are due. Keys that are typed meanwhile are lost.
func (s *Screen) Exchange(start func(), take func(uv.Event)) {
	keyboard := int(os.Stdin.Fd())
	if !term.IsTerminal(int(s.out.Fd())) || !inForeground(keyboard) {
		return
	}
	stop, err := s.listen()
	if err != nil {
		return
	}
	defer stop()
	s.conversing = true
	for start(); s.questions.timeLeft() > 0 || len(s.inbox) > 0; {
		select {
		case message := <-s.inbox:
			if answer, is := message.(Answer); is {
				take(answer.Event)
			}
		case <-time.After(10 * time.Millisecond):
		}
	}
}

package terminal

import (
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// answerWait is how long after a question its answer is reckoned with. A later one is still understood.
const answerWait = time.Second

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
	if !s.canvas.ours {
		return
	}
	s.questions.mu.Lock()
	s.questions.open++
	s.questions.until = time.Now().Add(answerWait)
	s.questions.mu.Unlock()
	// A terminal that does not know a question may print it. The top row is painted again over that.
	_, _ = s.out.WriteString(ansi.CursorHomePosition + sequences + ansi.RequestPrimaryDeviceAttributes)
	if len(s.canvas.actual) > 0 {
		s.canvas.actual[0] = unknownRow
	}
}

func (q *questions) note(answer Answer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.until = time.Now().Add(answerWait)
	if _, last := answer.Event.(uv.PrimaryDeviceAttributesEvent); last {
		q.open = max(0, q.open-1)
	}
}

// patience is how much longer an answer may take. It is not positive when none is due.
func (q *questions) patience() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == 0 {
		return 0
	}
	return time.Until(q.until)
}

// await keeps an answer that is on its way from being typed into the next program.
func (q *questions) await() {
	for q.patience() > 0 {
		time.Sleep(5 * time.Millisecond)
	}
}

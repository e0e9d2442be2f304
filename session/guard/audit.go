package guard

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"cic/session"
)

const (
	auditVersion   = 1
	followInterval = 500 * time.Millisecond
)

// Entry is one line of the audit log. A call that is sent has two with the same ID: one written before it is sent,
// which has no Outcome, and one after. A refused call has only the second.
type Entry struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	PID     int       `json:"pid"`
	Client  string    `json:"client"`
	// Agent names the agent, if the call had an agent's limits.
	Agent  string `json:"agent,omitempty"`
	Bridge string `json:"bridge"`
	Tool   string `json:"tool"`
	Tab    int64  `json:"tab,omitempty"`
	// Site is empty if it was not known without a further call.
	Site      string          `json:"site,omitempty"`
	Arguments json.RawMessage `json:"arguments"`
	// Decision is allow, approved (by a person), deny or withheld.
	Decision    string  `json:"decision"`
	Reason      string  `json:"reason,omitempty"`
	Outcome     string  `json:"outcome,omitempty"`
	DurationMS  float64 `json:"duration_ms,omitempty"`
	ResultBytes int     `json:"result_bytes,omitempty"`
}

func (e *Entry) start(arguments json.RawMessage) {
	e.Version, e.ID, e.Time, e.PID, e.Arguments = auditVersion, rand.Text()[:16], time.Now().UTC(), os.Getpid(), arguments
}

func (e *Entry) end(result *session.Result, err error, took time.Duration) {
	e.Outcome, e.DurationMS = session.OutcomeOf(err).String(), float64(took.Microseconds())/1000
	if result != nil {
		e.ResultBytes = len(result.Raw)
	}
}

// auditLog appends to one file a day. Each line is one write to a file opened for appending, so the lines of several
// processes never mix.
type auditLog struct {
	dir      string
	settings AuditSettings

	mu   sync.Mutex
	day  string
	file *os.File
}

func (l *auditLog) write(entry Entry) error {
	if l.settings.Off {
		return nil
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if today := time.Now().UTC().Format(time.DateOnly); today != l.day {
		if err := l.open(today); err != nil {
			return err
		}
	}
	if l.endsTorn() {
		line = append([]byte{'\n'}, line...)
	}
	_, err = l.file.Write(append(line, '\n'))
	return err
}

// endsTorn reports whether a crash or a full disk has left half a line. Any process may have, so each write looks.
func (l *auditLog) endsTorn() bool {
	info, err := l.file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = l.file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

func (l *auditLog) open(day string) error {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(l.dir, day+".jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_ = l.file.Close() // nil on the first day
	l.day, l.file = day, file
	oldest := time.Now().UTC().AddDate(0, 0, -int(cmp.Or(l.settings.KeepDays, 30))).Format(time.DateOnly)
	days, _ := auditDays(l.dir)
	for _, old := range days {
		if old < oldest {
			_ = os.Remove(filepath.Join(l.dir, old+".jsonl")) // tried again tomorrow
		}
	}
	return nil
}

func (l *auditLog) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.day == "" {
		return nil
	}
	l.day = ""
	return l.file.Close()
}

// auditDays lists the days that have a file, oldest first.
func auditDays(dir string) (days []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		day, isLog := strings.CutSuffix(entry.Name(), ".jsonl")
		if _, err := time.Parse(time.DateOnly, day); isLog && err == nil {
			days = append(days, day)
		}
	}
	return days, err
}

// AuditReader reads the audit log in order, and remembers how far it has come.
type AuditReader struct {
	dir    string
	day    string
	offset int64
}

// ReadAudit starts at the log's beginning or, with fromNow, at its end.
func (h Home) ReadAudit(fromNow bool) *AuditReader {
	r := &AuditReader{dir: h.auditDir()}
	if fromNow {
		r.day = time.Now().UTC().Format(time.DateOnly)
		if info, err := os.Stat(filepath.Join(r.dir, r.day+".jsonl")); err == nil {
			r.offset = info.Size()
		}
	}
	return r
}

// Read visits the entries that are new since the last Read. It passes over a line that a crash has torn.
func (r *AuditReader) Read(visit func(Entry)) error {
	days, err := auditDays(r.dir)
	for _, day := range days {
		if day > r.day {
			r.day, r.offset = day, 0
		}
		if day == r.day && err == nil {
			err = r.readDay(visit)
		}
	}
	return err
}

func (r *AuditReader) readDay(visit func(Entry)) error {
	file, err := os.Open(filepath.Join(r.dir, r.day+".jsonl"))
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := bufio.NewReader(io.NewSectionReader(file, r.offset, 1<<62-r.offset)); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		r.offset += int64(len(line))
		visitEntries(line, visit)
	}
}

// visitEntries reads a line, in which entries may follow a torn one: earlier releases wrote them so.
func visitEntries(line string, visit func(Entry)) {
	const start = `{"v":`
	for at := 0; ; at = strings.Index(line, start) {
		if at < 0 {
			return
		}
		line = line[at:]
		var entry Entry
		decoder := json.NewDecoder(strings.NewReader(line))
		err := decoder.Decode(&entry)
		rest := strings.TrimSpace(line[decoder.InputOffset():])
		// An object among a torn entry's arguments may begin as an entry does, but no entry and no end follows it.
		endsWell := rest == "" || strings.HasPrefix(rest, start)
		isEntry := err == nil && entry.ID != "" && endsWell
		if isEntry {
			visit(entry)
			line = rest
		} else {
			line = line[min(1, len(line)):]
		}
	}
}

// Follow reads again and again until ctx ends, and calls idle after each round.
func (r *AuditReader) Follow(ctx context.Context, visit func(Entry), idle func()) error {
	for tick := time.Tick(followInterval); ; {
		if err := r.Read(visit); err != nil {
			return err
		}
		idle()
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

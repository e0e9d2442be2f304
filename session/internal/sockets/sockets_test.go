package sockets

import (
	"net"
	"syscall"
	"testing"
)

// faulty answers each Accept with its next error.
type faulty struct {
	net.Listener
	errors []error
}

func (f *faulty) Accept() (net.Conn, error) {
	err := f.errors[0]
	f.errors = f.errors[1:]
	return nil, err
}

func TestOnlyClosingEndsAcceptAll(t *testing.T) {
	taken := 0
	AcceptAll(&faulty{errors: []error{nil, syscall.EMFILE, nil, net.ErrClosed}}, func(net.Conn) { taken++ })
	if taken != 2 {
		t.Errorf("took %d connections, want 2", taken)
	}
}

package sockets

import (
	"net"
	"os"
)

// Wine 8 has no Unix sockets. In their place is a loopback port, whose address is in a file at the socket's path.
type standIn struct {
	net.Listener
	path string
}

func (s standIn) Close() error {
	_ = os.Remove(s.path)
	return s.Listener.Close()
}

func listen(path string) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return standIn{listener, path}, os.WriteFile(path, []byte(listener.Addr().String()), 0o600)
}

func dial(path string) (net.Conn, error) {
	address, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return net.Dial("tcp", string(address))
}

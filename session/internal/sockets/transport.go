package sockets

import "net"

// Wine has no Unix sockets, so `make windows` builds with another file in this one's place.

func listen(path string) (net.Listener, error) { return net.Listen("unix", path) }

func dial(path string) (net.Conn, error) { return net.Dial("unix", path) }

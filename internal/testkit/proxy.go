package testkit

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Proxy passes TCP connections on to a loopback target, and can mistreat them.
type Proxy struct {
	listener net.Listener
	target   atomic.Pointer[string]
	delay    atomic.Int64
	// DropReply, if set, is shown what clients send. If it returns true, that
	// reaches the server, and the connection is cut instead of answered.
	DropReply atomic.Pointer[func([]byte) bool]

	mu    sync.Mutex
	links map[*link]bool
}

type link struct {
	client, server net.Conn
	silent, doomed atomic.Bool
}

// NewProxy listens on a loopback port; 0 takes a free one.
func NewProxy(port int, target string) (*Proxy, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, links: map[*link]bool{}}
	p.Retarget(target)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(client)
		}
	}()
	return p, nil
}

// Retarget has new connections go elsewhere.
func (p *Proxy) Retarget(target string) { p.target.Store(&target) }

// Addr is where clients connect.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	server, err := net.DialTimeout("tcp", *p.target.Load(), time.Second) //nolint:noctx // bounded, on loopback
	if err != nil {
		return
	}
	defer server.Close()
	l := &link{client: client, server: server}
	p.mu.Lock()
	p.links[l] = true
	p.mu.Unlock()
	var both sync.WaitGroup
	both.Go(func() { p.pipe(l, client, server) })
	p.pipe(l, server, client)
	both.Wait()
	p.mu.Lock()
	delete(p.links, l)
	p.mu.Unlock()
}

func (p *Proxy) pipe(l *link, from, to net.Conn) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if l.silent.Load() { // neither data nor the end of it gets through
			if err != nil {
				return
			}
			continue
		}
		if drop := p.DropReply.Load(); drop != nil && from == l.client && (*drop)(buffer[:n]) {
			l.doomed.Store(true)
		}
		if err == nil && (from == l.client || !l.doomed.Load()) {
			if from == l.server {
				time.Sleep(time.Duration(p.delay.Load()))
			}
			if _, err = to.Write(buffer[:n]); err == nil {
				continue
			}
		}
		l.cut()
		return
	}
}

func (l *link) cut() { _, _ = l.client.Close(), l.server.Close() }

func (p *Proxy) each(f func(*link)) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		f(l)
	}
	return len(p.links)
}

// Cut closes every open connection, and returns how many there were.
func (p *Proxy) Cut() int { return p.each((*link).cut) }

// HalfOpen makes every open connection swallow its traffic for good, while both ends think it alive.
func (p *Proxy) HalfOpen() int { return p.each(func(l *link) { l.silent.Store(true) }) }

// Delay adds so much to each round trip, and returns how many connections are open.
func (p *Proxy) Delay(by time.Duration) int {
	p.delay.Store(int64(by))
	return p.each(func(*link) {})
}

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	_ = p.listener.Close()
	p.Cut()
}

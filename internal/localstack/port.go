package localstack

import (
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// These lie below the ports that systems give to outgoing connections, one of which
// could otherwise take a server's port before it listens, or while it is down.
const firstPort, portCount = 20_000, 12_000

var (
	portOffset = rand.IntN(portCount)
	portsTried atomic.Int64
)

// FreePort returns the preferred loopback port if it is free, or else one that it has not lately returned.
func FreePort(preferred int) int {
	if preferred != 0 && isFree(preferred) {
		return preferred
	}
	for range portCount {
		if port := firstPort + (portOffset+int(portsTried.Add(1)))%portCount; isFree(port) {
			return port
		}
	}
	return 0
}

func isFree(port int) bool {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	return err == nil && listener.Close() == nil
}

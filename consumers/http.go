package consumers

import (
	"net"
	"net/http"
	"time"

	"github.com/rondo/rondo/internal/config"
)

// NewHTTPClient returns a client for a [Caller]. It gives up within seconds a connection that has gone silent,
// takes its proxy from the environment, and follows no redirect. The request's context bounds each call.
// Its Transport is an [*http.Transport] of its own.
func NewHTTPClient() *http.Client {
	const (
		silence = 5 * time.Second // before a connection is probed, and again before it is closed
		connect = 10 * time.Second
	)
	dialer := &net.Dialer{
		Timeout: connect,
		// HTTP/1 has no ping, so TCP's probes stand in while an answer is awaited.
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: silence, Interval: time.Second, Count: 5},
	}
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         dialer.DialContext,
			TLSHandshakeTimeout: connect,
			MaxIdleConnsPerHost: 64,
			IdleConnTimeout:     2 * silence,
			ForceAttemptHTTP2:   true,
			// All calls share one HTTP/2 connection, and a call that times out does not close it.
			HTTP2: &http.HTTP2Config{SendPingTimeout: silence, PingTimeout: silence, WriteByteTimeout: 2 * silence},
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// IsWebURL reports whether a setting is an http or https URL.
func IsWebURL(setting string) bool { return config.IsWebURL(setting) }

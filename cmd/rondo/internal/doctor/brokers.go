package doctor

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/text"
)

// brokerExam connects to each bootstrap address, and to each that the cluster advertises.
type brokerExam struct {
	*Report
	client   *kafka.Client
	settings config.Kafka
	now      time.Time
}

type cluster struct {
	id      string
	brokers int
	// entry is an address that answers, if any does.
	entry string
}

type visit struct {
	kafka.Broker
	err error
}

func (e brokerExam) run(ctx context.Context) cluster {
	e.checkSettings()
	var c cluster
	var advertised map[int32]string
	for i, v := range e.visit(ctx, e.settings.Brokers) {
		address := e.settings.Brokers[i]
		switch {
		case v.err != nil:
			check, fix := e.diagnose(v.err)
			e.add(Problem, check, address, causeOf(v.err), fix)
		case c.entry == "":
			c = cluster{id: v.Cluster, brokers: len(v.Advertised), entry: address}
			advertised = v.Advertised
		case v.Cluster != c.id:
			e.add(Problem, Brokers, address, fmt.Sprintf("it is of cluster %s, and %s of cluster %s", v.Cluster, c.entry, c.id),
				"list the brokers of one cluster in RONDO_KAFKA_BROKERS")
		}
	}
	e.checkAdvertised(ctx, c, advertised)
	return c
}

func (e brokerExam) visit(ctx context.Context, addresses []string) []visit {
	visits := make([]visit, len(addresses))
	var all sync.WaitGroup
	for i, address := range addresses {
		all.Go(func() { visits[i].Broker, visits[i].err = e.client.Visit(ctx, address) })
	}
	all.Wait()
	return visits
}

func (e brokerExam) checkAdvertised(ctx context.Context, c cluster, advertised map[int32]string) {
	const fix = "set advertised.listeners on that broker to an address that leads to it from here, or open the way to this one"
	ids := slices.Sorted(maps.Keys(advertised))
	var addresses []string
	for _, id := range ids {
		addresses = append(addresses, advertised[id])
	}
	for i, v := range e.visit(ctx, addresses) {
		subject := fmt.Sprintf("broker %d at %s", ids[i], addresses[i])
		switch {
		case v.err != nil:
			check, otherFix := e.diagnose(v.err)
			if check == Brokers {
				e.add(Problem, Advertised, subject, "the cluster advertises this address, and it fails: "+causeOf(v.err), fix)
			} else {
				e.add(Problem, check, subject, causeOf(v.err), otherFix)
			}
		case v.Cluster != c.id:
			e.add(Problem, Advertised, subject, "from here, the address that it advertises leads to cluster "+v.Cluster, fix)
		case slices.Index(addresses, addresses[i]) < i:
			e.add(Problem, Advertised, subject, "another broker advertises the same address", fix)
		default:
			e.Examined.Brokers++
			e.checkBroker(subject, v.Broker)
		}
	}
}

func (e brokerExam) checkBroker(subject string, b kafka.Broker) {
	if len(b.Lacks) > 0 {
		e.add(Problem, Version, subject, "it takes no version of "+text.Join(b.Lacks)+" that Rondo speaks",
			"use brokers that are compatible with Apache Kafka 3.9 or 4")
	}
	if b.Certificate != nil {
		e.checkExpiry(subject, b.Certificate, "renew the broker's certificate")
	}
}

// checkSettings finds what shows without a broker.
func (e brokerExam) checkSettings() {
	security, _ := e.settings.TLSConfig() // the client was made from it
	if security != nil && len(security.Certificates) > 0 {
		e.checkExpiry("RONDO_KAFKA_TLS_CERT_FILE", security.Certificates[0].Leaf,
			"replace the certificate and its key; running workers read them again")
	}
	sendsSecret := e.settings.SASLMechanism == config.Plain || e.settings.SASLMechanism == config.OAuthBearer
	for _, address := range e.settings.Brokers {
		host, _, _ := net.SplitHostPort(address) // the settings are valid
		if sendsSecret && security == nil && !config.IsLoopback(host) {
			e.add(Warning, TLS, address, e.settings.SASLMechanism+" sends its secret unencrypted",
				"use a listener with TLS, and set RONDO_KAFKA_TLS=true")
		}
	}
	if at, err := url.Parse(e.settings.OAuthTokenURL); err == nil && at.Scheme == "http" && !config.IsLoopback(at.Hostname()) {
		e.add(Warning, TLS, "RONDO_KAFKA_OAUTH_TOKEN_URL", "the client secret is sent unencrypted", "use an https URL")
	}
}

// checkExpiry warns only late in a certificate's life, as a short-lived one is always near its end.
func (e brokerExam) checkExpiry(subject string, certificate *x509.Certificate, fix string) {
	left := certificate.NotAfter.Sub(e.now)
	switch life := certificate.NotAfter.Sub(certificate.NotBefore); {
	case left < 0:
		e.add(Problem, TLS, subject, "the certificate expired at "+text.Stamp(certificate.NotAfter), fix)
	case e.now.Before(certificate.NotBefore):
		e.add(Problem, TLS, subject, "the certificate is not valid before "+text.Stamp(certificate.NotBefore),
			"check this machine's clock, and the issuer's")
	case left < min(14*24*time.Hour, life/5):
		e.add(Warning, TLS, subject, "the certificate expires at "+text.Stamp(certificate.NotAfter), fix)
	}
}

// causeOf leaves out the address, which is the finding's subject.
func causeOf(err error) string {
	if failed, ok := errors.AsType[*kafka.ConnectError](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}

// diagnose tells from a failed visit what is wrong, and how to put it right.
func (e brokerExam) diagnose(err error) (_ Check, fix string) {
	var stage kafka.Stage
	if failed, ok := errors.AsType[*kafka.ConnectError](err); ok {
		stage = failed.Stage
	}
	security, _ := e.settings.TLSConfig()
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case stage == kafka.Dialing:
		return Brokers, "correct RONDO_KAFKA_BROKERS, or start the broker, or open the way to it"
	case errors.Is(err, kafka.ErrWantsTLS):
		return TLS, "set RONDO_KAFKA_TLS=true, or RONDO_KAFKA_TLS_CA_FILE for a private authority"
	case network != nil && network.Op == "remote error": // a TLS alert
		return TLS, "set RONDO_KAFKA_TLS_CERT_FILE and RONDO_KAFKA_TLS_KEY_FILE to a current certificate that the broker trusts"
	case stage == kafka.Handshaking:
		return TLS, fixHandshake(err)
	case stage == kafka.Credentials, stage == kafka.SigningIn:
		return SignIn, e.fixSignIn(stage, err)
	case stage == kafka.Greeting && security == nil:
		return Brokers, "check that this is Kafka's port; if it is one with TLS, set RONDO_KAFKA_TLS=true"
	case stage == kafka.Greeting:
		return Brokers, "check that this is Kafka's port; if it wants a client certificate, set RONDO_KAFKA_TLS_CERT_FILE"
	case kafka.IsHangUp(err) && e.settings.SASLMechanism == "":
		return SignIn, "the listener wants SASL: set RONDO_KAFKA_SASL_MECHANISM and its credentials"
	}
	return Brokers, "see the broker's log"
}

func fixHandshake(err error) string {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "set RONDO_KAFKA_TLS_CA_FILE to the authority that signed the broker's certificate"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "reach the broker by a name in its certificate, or have that reissued with this one"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "renew the broker's certificate, or correct this machine's clock"
	}
	return "use the port of a listener with TLS, or for one without, unset RONDO_KAFKA_TLS and its files"
}

func (e brokerExam) fixSignIn(stage kafka.Stage, err error) string {
	mechanism := e.settings.SASLMechanism
	switch {
	case errors.Is(err, kafka.ErrNoSASL):
		return "this listener takes no SASL: use the port of one that does, or unset RONDO_KAFKA_SASL_MECHANISM"
	case errors.Is(err, kafka.ErrMechanism):
		return "set RONDO_KAFKA_SASL_MECHANISM to one that the broker offers"
	case mechanism == config.OAuthBearer && stage == kafka.Credentials:
		return "check RONDO_KAFKA_OAUTH_TOKEN_URL, RONDO_KAFKA_OAUTH_CLIENT_ID and RONDO_KAFKA_OAUTH_CLIENT_SECRET"
	case mechanism == config.OAuthBearer:
		return "match RONDO_KAFKA_OAUTH_SCOPE, RONDO_KAFKA_OAUTH_AUDIENCE and RONDO_KAFKA_OAUTH_EXTENSIONS to what the broker expects"
	case mechanism == config.MSKIAM && stage == kafka.Credentials:
		return "give this program an AWS role or keys, as for any AWS SDK"
	case mechanism == config.MSKIAM:
		return "allow the role kafka-cluster:Connect on the cluster, and check this machine's clock"
	}
	return "correct RONDO_KAFKA_SASL_USERNAME and RONDO_KAFKA_SASL_PASSWORD"
}

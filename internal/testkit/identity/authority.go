// Package identity issues certificates and OAuth tokens, for tests. It panics where set-up cannot reasonably fail.
package identity

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// Authority is a certificate authority, with its files in a folder.
type Authority struct {
	// File holds its certificate.
	File string
	pair tls.Certificate
}

// NewAuthority makes one in dir.
func NewAuthority(dir string) *Authority {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "ca"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	write(dir, "ca", must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)), key)
	return OpenAuthority(dir)
}

// OpenAuthority takes over ca.pem and ca.key in dir.
func OpenAuthority(dir string) *Authority {
	file := filepath.Join(dir, "ca.pem")
	return &Authority{File: file, pair: must(tls.LoadX509KeyPair(file, filepath.Join(dir, "ca.key")))}
}

// Issue writes a certificate for a name and for 127.0.0.1, in place of any earlier one of that name.
func (a *Authority) Issue(name string, until time.Time) (certFile, keyFile string) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	signed := must(x509.CreateCertificate(rand.Reader, template, a.pair.Leaf, key.Public(), a.pair.PrivateKey))
	return write(filepath.Dir(a.File), name, signed, key)
}

// Server returns a server's settings, which verify any certificate that a client shows.
func (a *Authority) Server() *tls.Config {
	clients := x509.NewCertPool()
	clients.AddCert(a.pair.Leaf)
	pair := must(tls.LoadX509KeyPair(a.Issue("server", a.pair.Leaf.NotAfter)))
	return &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: clients, ClientAuth: tls.VerifyClientCertIfGiven}
}

func write(dir, name string, certificate []byte, key *ecdsa.PrivateKey) (certFile, keyFile string) {
	certFile = filepath.Join(dir, name+".pem")
	keyFile = filepath.Join(dir, name+".key")
	Replace(certFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	Replace(keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})))
	return certFile, keyFile
}

// Replace writes a secret's file in one step.
func Replace(file, content string) {
	if err := renameio.WriteFile(file, []byte(content), 0o600); err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

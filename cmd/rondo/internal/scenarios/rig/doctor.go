package rig

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/doctor"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

// OnDurablePostgres gives a shop a server of its own, as the shared one does not sync, and the role shop.
func OnDurablePostgres(s *Shop) {
	dir := Must(os.MkdirTemp("", "rondo"))
	server := Must(localstack.StartPostgres(s.Context(), dir, 0))
	s.Cleanup(func() {
		server.Crash()
		Check(s.T, os.RemoveAll(dir))
	})
	s.URL = server.URL
	s.SQL(`CREATE ROLE shop LOGIN PASSWORD 'hunter2'; GRANT CREATE ON DATABASE postgres TO shop`)
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.User = url.UserPassword("shop", "hunter2") })
}

// ClosedPort is an address on loopback at which nothing listens.
func ClosedPort() string { return fmt.Sprint("127.0.0.1:", localstack.FreePort(0)) }

// Diagnoses runs the doctor, which must find a problem of one sort, and no other. It returns the first.
func (s *Shop) Diagnoses(want doctor.Check, words string, flags ...string) doctor.Finding {
	s.Helper()
	said := s.Exit(1, "", append([]string{"doctor", "--json"}, flags...)...)
	Equal(s.T, "a secret is shown in "+said, strings.Contains(said, "hunter"), false)
	var report doctor.Report
	Check(s.T, json.Unmarshal([]byte(said), &report))
	var all string
	for _, f := range report.Findings {
		if f.Severity == doctor.Problem {
			Equal(s.T, "the sort of problem in "+said, f.Check, want)
			all += fmt.Sprintln(strings.Join(f.Subjects, " ")+":", f.Cause+".", f.Fix)
		}
	}
	Contains(s.T, all, strings.Split(words, "…")...)
	return report.Findings[0]
}

func (s *Shop) IsSound(flags ...string) {
	s.Helper()
	Contains(s.T, s.Exit(0, "", append([]string{"doctor"}, flags...)...), "Found nothing wrong.")
}

// DiagnosesWith is diagnoses under changed settings.
func (s *Shop) DiagnosesWith(change func(*config.Settings), want doctor.Check, words string) {
	s.Helper()
	changed := *s
	change(&changed.Settings)
	changed.Diagnoses(want, words)
}

// DiagnosesSignIns plants mistakes in the settings of a shop that signs in by password, over TLS.
func (s *Shop) DiagnosesSignIns() {
	s.Helper()
	s.DiagnosesWith(func(c *config.Settings) { c.Brokers = []string{c.Brokers[0], ClosedPort()} },
		doctor.Brokers, "connection refused…correct RONDO_KAFKA_BROKERS")
	s.DiagnosesWith(func(c *config.Settings) { c.CAFile = identity.NewAuthority(s.TempDir()).File },
		doctor.TLS, "unknown authority…set RONDO_KAFKA_TLS_CA_FILE")
	s.DiagnosesWith(func(c *config.Settings) {
		c.Brokers = []string{strings.Replace(c.Brokers[0], "127.0.0.1", "localhost", 1)}
	},
		doctor.TLS, "localhost…a name in its certificate")
	s.DiagnosesWith(func(c *config.Settings) { c.SASLPassword = "hunter3" },
		doctor.SignIn, "SASL Authentication Failed…RONDO_KAFKA_SASL_PASSWORD")
	s.DiagnosesWith(func(c *config.Settings) { c.SASLMechanism = "" },
		doctor.SignIn, "the listener wants SASL")
}

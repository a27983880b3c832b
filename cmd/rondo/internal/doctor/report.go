package doctor

import (
	"cmp"
	"slices"
)

// Severity says what a finding means for the deployment.
type Severity string

// The severities, the worst first.
const (
	Problem   Severity = "problem"   // it stops work, or can lose data
	Warning   Severity = "warning"   // it may be meant
	Unchecked Severity = "unchecked" // it could not be seen from here
)

var severities = []Severity{Problem, Warning, Unchecked}

// Check is the sort of thing that a finding is about.
type Check string

// The checks.
const (
	Brokers    Check = "brokers"
	Advertised Check = "advertised_address"
	TLS        Check = "tls"
	SignIn     Check = "sign_in"
	ACL        Check = "acl"
	Topics     Check = "topic"
	Database   Check = "database"
	Rights     Check = "database_rights"
	Encoding   Check = "encoding"
	Durability Check = "durability"
	Version    Check = "version"
	Clock      Check = "clock"
	Deployment Check = "deployment"
)

// Finding is one thing that is wrong, or unknown, with what to do about it.
type Finding struct {
	Severity Severity `json:"severity"`
	Check    Check    `json:"check"`
	// Subjects are the addresses, topics, groups, variables or consumers that it holds for.
	Subjects []string `json:"subjects"`
	Cause    string   `json:"cause"`
	Fix      string   `json:"fix"`
}

// Report is the result of an examination.
type Report struct {
	Findings []Finding `json:"findings"`
	// Examined counts what could be reached.
	Examined struct {
		Brokers int `json:"brokers"`
		Topics  int `json:"topics"`
		Groups  int `json:"groups"`
		Schemas int `json:"schemas"`
	} `json:"examined"`
}

// Count returns how many findings have a severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// add joins findings that differ only in their subject.
func (r *Report) add(severity Severity, check Check, subject, cause, fix string) {
	for i, f := range r.Findings {
		if f.Severity != severity || f.Check != check || f.Cause != cause || f.Fix != fix {
			continue
		}
		if !slices.Contains(f.Subjects, subject) {
			r.Findings[i].Subjects = append(f.Subjects, subject)
		}
		return
	}
	r.Findings = append(r.Findings, Finding{severity, check, []string{subject}, cause, fix})
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
	})
}

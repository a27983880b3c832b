package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/doctor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) doctor() *cobra.Command {
	exam := doctor.Exam{Now: time.Now}
	var asJSON bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		programs, err := participants("")
		if err != nil {
			return err
		}
		exam.Deployment = t.Deployment
		exam.Programs = append(programs, notify.New(&notify.Settings{}))
		for _, step := range stepsOnRoute() {
			exam.Steps = append(exam.Steps, string(step))
		}
		report, err := exam.Run(ctx)
		switch {
		case err != nil:
			return err
		case asJSON:
			err = writeJSON(a.Out, report)
		default:
			a.printDiagnosis(&report)
		}
		if err == nil && report.Count(doctor.Problem) > 0 {
			return errReported
		}
		return err
	}
	cmd := a.command("doctor", "Check brokers, sign-in, ACLs, topics and databases from here; exits 1 on a problem", run)
	describe(cmd, "It changes nothing. By default it asks whether these settings would do for every worker.")
	cmd.Flags().BoolVar(&exam.Operator, "operator", false, "check for the rights of the rondo command, in place of the workers'")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return named(cmd, &exam.Only, "only what this consumer's worker needs (default: all)")
}

func (a *app) printDiagnosis(r *doctor.Report) {
	const longest = 2000
	for _, f := range r.Findings {
		a.sayf("%s (%s): %s", f.Severity, f.Check, text.Safe(text.Join(f.Subjects), longest))
		a.sayf("  %s", text.Safe(f.Cause, longest))
		a.sayf("  Fix: %s\n", text.Safe(f.Fix, longest))
	}
	a.sayf("Examined %s, %s, %s and %s.", text.Count(r.Examined.Brokers, "broker"), text.Count(r.Examined.Topics, "topic"),
		text.Count(r.Examined.Groups, "group"), text.Count(r.Examined.Schemas, "schema"))
	if len(r.Findings) == 0 {
		a.sayf("Found nothing wrong.")
		return
	}
	a.sayf("Found %s and %s; %s could not be made.", text.Count(r.Count(doctor.Problem), "problem"),
		text.Count(r.Count(doctor.Warning), "warning"), text.Count(r.Count(doctor.Unchecked), "check"))
}

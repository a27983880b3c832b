package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// Buried leaves tally running with some dead letters, which succeed once fixed.
func (s *Shop) Buried(count int) (fixed *atomic.Bool) {
	fixed = new(atomic.Bool)
	s.RunWorker(Tally(Failing(fixed, consumers.Permanent(errors.New("bad deploy")))))
	s.Send(Notes(count, "bad")...)
	s.Await(LetterCount, fmt.Sprint(count))
	return fixed
}

var SelectionID = regexp.MustCompile(`--selection (\w+)`)

func (s *Shop) Explain(id string) (story saga.Story) {
	if code, output := s.Try("", "order", "explain", "--json", id); code == 0 {
		Check(s.T, json.Unmarshal([]byte(output), &story))
	}
	return story
}

func (s *Shop) AwaitStory(kind events.Type, at monitor.Place) (story saga.Story) {
	s.Helper()
	Until(s.T, fmt.Sprint(kind, " to be ", at), func() (bool, string) {
		story = s.Explain("A")
		return story.WaitsFor == kind && story.Place == at, story.Sentence
	})
	return story
}

// StallsSoon makes work a problem after a second, and gives up on a lock after two.
func StallsSoon(s *Shop) {
	s.Settings.StallAfter = time.Second
	s.Settings.HandlerTimeout = 6 * time.Second
}

// lookEvery spaces the runs of status, each of which connects to every schema anew.
const lookEvery = 400 * time.Millisecond

// reportedProblems runs status, whose exit code must agree with its problems.
func (s *Shop) reportedProblems() (problems []admin.Problem, output string) {
	s.Helper()
	time.Sleep(lookEvery)
	code, output := s.Try("", "status", "--json")
	var status monitor.Status
	if err := json.Unmarshal([]byte(output), &status); err != nil {
		s.Fatalf("%v in: %s", err, output)
	}
	Equal(s.T, "the exit code of "+output, code, min(len(status.Problems), 1))
	return status.Problems, strings.Join(status.Sentences, "\n")
}

func (s *Shop) AwaitProblem(kind admin.ProblemKind, consumer string) (found admin.Problem) {
	s.Helper()
	Until(s.T, fmt.Sprint("status to name ", kind, " in ", consumer), func() (bool, string) {
		problems, said := s.reportedProblems()
		at := slices.IndexFunc(problems, func(p admin.Problem) bool { return p.Kind == kind && p.Consumer == consumer })
		if at >= 0 {
			found = problems[at]
		}
		return at >= 0, said
	})
	return found
}

func (s *Shop) AwaitNoProblem() {
	s.Helper()
	Until(s.T, "status to find nothing", func() (bool, string) {
		problems, said := s.reportedProblems()
		return len(problems) == 0, said
	})
}

func (s *Shop) AwaitOrderAt(id string, place monitor.Place) (story saga.Story) {
	s.Helper()
	tools := toolbox.Open(admin.Config{Settings: s.Settings})
	defer tools.Close()
	Until(s.T, fmt.Sprint(id, " to be at ", place), func() (bool, string) {
		var err error
		story, err = tools.Stories.Explain(s.Context(), events.OrderID(id))
		return err == nil && story.Place == place && (place != "" || story.Settled), fmt.Sprint(story.Sentence, err)
	})
	return story
}

func (s *Shop) AwaitSettled(id string) saga.Story {
	s.Helper()
	return s.AwaitOrderAt(id, "")
}

const OrderHeader = "order_id,customer_id,sku,quantity,unit_price,currency\n"

// Dump backs up a service's schema, and returns the way to put that back. It uses pg_dump
// where that is installed. The PostgreSQL that the stack downloads has only the server, so there it copies the rows.
func (s *Shop) Dump(service string) (restore func()) {
	schema, file := "rondo_"+service, filepath.Join(s.TempDir(), "backup")
	if _, err := os.Stat(filepath.Join(postgresBin, "pg_dump")); err == nil {
		s.clientTool("pg_dump", "-Fc", "-n", schema, "-f", file)
		return func() {
			s.SQL(`DROP SCHEMA ` + schema + ` CASCADE`)
			s.clientTool("pg_restore", file)
		}
	}
	s.Log("pg_dump is not installed; copying rows instead")
	out, back := `BEGIN ISOLATION LEVEL REPEATABLE READ; CREATE SCHEMA backup;`, ""
	for table := range strings.SplitSeq(s.SQL(`SELECT tablename FROM pg_tables WHERE schemaname = '`+schema+`'`), ", ") {
		out += fmt.Sprintf(`CREATE TABLE backup.%s AS TABLE %s.%[1]s;`, table, schema)
		back += fmt.Sprintf(`TRUNCATE %s.%s;
			INSERT INTO %[1]s.%s OVERRIDING SYSTEM VALUE TABLE backup.%[2]s;`, schema, table)
	}
	s.SQL(out + `COMMIT`)
	return func() { s.SQL(back) }
}

func (s *Shop) clientTool(name string, args ...string) {
	args = append([]string{"-d", s.URL}, args...)
	_, err := testkit.Output(exec.CommandContext(s.Context(), filepath.Join(postgresBin, name), args...))
	Check(s.T, err)
}

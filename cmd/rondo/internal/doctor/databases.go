package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

const (
	databasePatience = 10 * time.Second
	// maxSkew is what searches of a topic by time allow for.
	maxSkew = 5 * time.Second
)

// databaseExam checks each database once, and then each consumer's schema in it.
type databaseExam struct {
	*Report
	Exam
	// cluster is the id of the brokers', if they answered.
	cluster string
}

func (e databaseExam) run(ctx context.Context, patients []patient) {
	servers := map[string]*pg.Server{} // by variable; nil for one that is of no use
	for _, p := range patients {
		if _, err := e.Settings.URLOf(p.Name); err != nil {
			e.add(Problem, Database, p.Name, "no database URL is set for it",
				"set RONDO_DATABASE_URL, or check only the worker that runs here with --consumer")
			continue
		}
		variable := config.DatabaseVariable(e.Settings.Databases, p.Name)
		if _, seen := servers[variable]; !seen {
			servers[variable] = e.checkServer(ctx, variable, p.Schema)
		}
		if servers[variable] == nil {
			e.add(Unchecked, Rights, p.Name, "its schema is in a database that cannot be used", runAgain)
			continue
		}
		if err := e.checkSchema(ctx, p, *servers[variable]); err != nil {
			e.add(Problem, Database, p.Name, err.Error(), "see PostgreSQL's log, and `rondo status` for locks")
		}
	}
}

func (e databaseExam) checkServer(ctx context.Context, variable string, schema admin.Schema) *pg.Server {
	ctx, cancel := context.WithTimeout(ctx, databasePatience)
	defer cancel()
	var server pg.Server
	var readOnly pg.ReadOnly
	var asked, answered time.Time
	err := schema.Read(ctx, "reach its database", func(tx pgx.Tx) (err error) {
		if readOnly, err = pg.WhyReadOnly(ctx, tx); err != nil {
			return err
		}
		asked = e.Now()
		server, err = pg.InspectServer(ctx, tx)
		answered = e.Now()
		return err
	})
	if err != nil {
		e.add(Problem, Database, variable, err.Error(), fixConnection(err, variable))
		return nil
	}

	if server.Version < pg.OldestVersion {
		e.add(Problem, Version, variable, fmt.Sprint("it is PostgreSQL ", server.Version),
			fmt.Sprintf("upgrade it to %d or later", pg.OldestVersion))
	}
	for _, setting := range server.Unsafe {
		fix := "ALTER SYSTEM SET " + setting + " = on; SELECT pg_reload_conf()"
		if setting == "synchronous_commit" {
			fix = fmt.Sprintf("ALTER ROLE %s IN DATABASE %s SET synchronous_commit = on", server.Role, server.Database)
		}
		e.add(Problem, Durability, variable, setting+"=off, so a crash can lose committed effects", fix)
	}
	if readOnly.Standby {
		e.add(Problem, Database, variable, "it is a standby, and takes no writes", "point "+variable+" at the primary")
	} else if readOnly.Setting != "" {
		e.add(Problem, Database, variable, "default_transaction_read_only is on, from the "+readOnly.Setting,
			"turn it off there, as with ALTER DATABASE "+server.Database+" RESET default_transaction_read_only")
	}
	e.checkClock(variable, server.Now.Sub(answered), asked.Sub(server.Now))
	if server.Encoding != "UTF8" {
		e.add(Problem, Encoding, variable, "the database's encoding is "+server.Encoding+", and Rondo needs UTF-8",
			"CREATE DATABASE rondo ENCODING 'UTF8' TEMPLATE template0, and use that")
		return nil
	}
	return &server
}

func fixConnection(err error, variable string) string {
	switch pg.Code(err) {
	case "28P01":
		return "correct the user and the password in " + variable
	case "28000":
		return "check that the role exists and may log in, and that pg_hba.conf admits it from here with this sslmode"
	case "3D000":
		return "create the database, or correct its name in " + variable
	case "42501":
		return "GRANT CONNECT on the database to the role"
	case "53300":
		return "raise max_connections or the role's limit, or lower pool_max_conns in " + variable
	}
	return "correct the host, port and TLS settings in " + variable + ", or start the server, or open the way to it"
}

func (e databaseExam) checkClock(variable string, ahead, behind time.Duration) {
	const fix = "keep both clocks by NTP"
	if ahead > maxSkew {
		e.add(Problem, Clock, variable, fmt.Sprintf("the database's clock is %s ahead of this machine's", ahead.Round(time.Second)), fix)
	}
	if behind > maxSkew {
		e.add(Problem, Clock, variable, fmt.Sprintf("the database's clock is %s behind this machine's", behind.Round(time.Second)), fix)
	}
}

func (e databaseExam) checkSchema(ctx context.Context, p patient, server pg.Server) error {
	ctx, cancel := context.WithTimeout(ctx, databasePatience)
	defer cancel()
	access, err := admin.Fetch(ctx, p.Schema, "read its rights", func(ctx context.Context, tx pgx.Tx) (pg.Access, error) {
		return pg.InspectAccess(ctx, tx, p.Name)
	})
	if err != nil {
		return err
	}
	e.Examined.Schemas++
	if !access.Exists {
		e.add(Problem, Version, p.Name, "it has no schema", p.howToMigrate())
		if !access.MayCreate {
			e.add(Problem, Rights, p.Name, "the role "+server.Role+" may not create its schema",
				fmt.Sprintf("GRANT CREATE ON DATABASE %s TO %s", server.Database, server.Role))
		}
		return nil
	}
	if readable := e.checkAccess(p.Name, access, server.Role); !readable {
		e.add(Unchecked, Version, p.Name, "its tables could not be read", runAgain)
		return nil
	}
	return e.checkState(ctx, p)
}

func (p patient) howToMigrate() string {
	if p.program == nil {
		return "run its own program with the argument migrate"
	}
	return "run `rondo migrate`"
}

func (e databaseExam) checkAccess(name string, access pg.Access, role string) (readable bool) {
	schema := pg.SchemaPrefix + name
	lacks := func(what, grant string) {
		e.add(Problem, Rights, name, "the role "+role+" may not "+what, "GRANT "+grant+" SCHEMA "+schema+" TO "+role)
	}
	if !access.MayUse {
		lacks("use its schema", "USAGE ON")
	}
	if len(access.Unreadable) > 0 {
		lacks("read "+some(access.Unreadable), "SELECT ON ALL TABLES IN")
	}
	if len(access.Unwritable) > 0 && !e.Operator {
		lacks("write "+some(access.Unwritable), "INSERT, UPDATE, DELETE ON ALL TABLES IN")
	}
	if len(access.Unusable) > 0 && !e.Operator {
		lacks("use "+some(access.Unusable), "USAGE ON ALL SEQUENCES IN")
	}
	return access.MayUse && len(access.Unreadable) == 0
}

func some(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return text.Join(names)
	}
	return fmt.Sprintf("%s and %d more", text.Join(names[:shown]), len(names)-shown)
}

// checkState compares a schema that can be read with this build, and with the settings.
func (e databaseExam) checkState(ctx context.Context, p patient) error {
	if p.program != nil {
		pending, err := consumers.PendingMigrations(ctx, e.Settings, *p.program)
		if err != nil {
			return err
		}
		if len(pending) > 0 {
			e.add(Problem, Version, p.Name, "its schema lacks "+some(pending), p.howToMigrate())
			return nil
		}
	}
	if p.Err != nil {
		e.add(Problem, Version, p.Name, p.Err.Error(), p.howToMigrate())
		return nil //nolint:nilerr // it has become a finding
	}
	if err := p.CheckIdentity(control.Identity{Prefix: e.Settings.TopicPrefix, Cluster: e.cluster}); errors.Is(err, control.ErrOtherDeployment) {
		cause, fix, _ := strings.Cut(err.Error(), ". Correct ")
		e.add(Problem, Deployment, p.Name, cause, "correct "+fix)
	}
	if p.program == nil { // its workers' version is that of their own module
		e.add(Unchecked, Version, p.Name, "only its own program knows whether its schema lacks a migration", p.howToMigrate())
		return nil
	}
	queues, err := admin.Fetch(ctx, p.Schema, "look for its workers", control.ReadQueues)
	for _, worker := range queues.Workers {
		if _, version, _ := strings.Cut(worker, " "); version != config.Version() {
			e.add(Warning, Version, p.Name, fmt.Sprintf("a worker runs version %s, and this command is %s", version, config.Version()),
				"bring them to one version, unless an upgrade is under way")
		}
	}
	return err
}

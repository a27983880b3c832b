package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// database is PostgreSQL behind two addresses, which both follow a failover. Only the workers' is ever harmed.
type database struct {
	postgres              *localstack.Postgres
	postgresDir           string
	dbProxy, soundDBProxy *testkit.Proxy
	db                    *pgxpool.Pool
}

func (d *database) startPostgres(ctx context.Context, dir string, port int) (err error) {
	d.postgresDir = filepath.Join(dir, "postgres")
	d.postgres, err = localstack.StartPostgres(ctx, d.postgresDir, port,
		"max_connections=300", "checkpoint_timeout=30s", "max_wal_size=256MB", "wal_keep_size=128MB")
	if err != nil {
		return err
	}
	if d.dbProxy, err = testkit.NewProxy(0, addressOf(d.postgres)); err != nil {
		return err
	}
	if d.soundDBProxy, err = testkit.NewProxy(0, addressOf(d.postgres)); err != nil {
		return err
	}
	d.db, err = pgxpool.New(ctx, d.urlThrough(d.soundDBProxy))
	return err
}

func addressOf(server *localstack.Postgres) string {
	parsed, _ := url.Parse(server.URL) // the stack made it
	return parsed.Host
}

func (d *database) urlThrough(proxy *testkit.Proxy) string {
	return testkit.Rewrite(d.postgres.URL, func(u *url.URL) { u.Host = proxy.Addr() })
}

// execute repeats a statement until it gets through.
func (d *database) execute(ctx context.Context, sql string, args ...any) error {
	return testkit.Until(ctx, 2*time.Minute, sql, func() (bool, error) {
		_, err := d.db.Exec(ctx, sql, args...)
		return true, err
	})
}

// failOver gives the server a synchronous standby, lets orders commit on both, kills it, and promotes the standby.
func (d *database) failOver(ctx context.Context, together time.Duration) error {
	standby, dir, err := d.startStandby(ctx)
	if err != nil {
		return err
	}
	if err := d.makeSynchronous(ctx); err != nil {
		standby.Stop()
		return err
	}
	pause(ctx, together)
	d.postgres.Crash()
	return d.promote(ctx, standby, dir)
}

func (d *database) startStandby(ctx context.Context) (_ *localstack.Postgres, dir string, err error) {
	if dir, err = os.MkdirTemp(filepath.Dir(d.postgresDir), "postgres"); err != nil {
		return nil, "", err
	}
	standby, err := d.postgres.StartStandby(ctx, dir)
	return standby, dir, err
}

func (d *database) promote(ctx context.Context, standby *localstack.Postgres, dir string) error {
	lost := d.postgresDir
	d.postgres, d.postgresDir = standby, dir
	if err := standby.Promote(ctx); err != nil {
		return err
	}
	d.dbProxy.Retarget(addressOf(standby))
	d.soundDBProxy.Retarget(addressOf(standby))
	return os.RemoveAll(lost)
}

// makeSynchronous returns once the standby has every commit, and is waited for by all that follow.
func (d *database) makeSynchronous(ctx context.Context) error {
	err := errors.Join(d.execute(ctx, `ALTER SYSTEM SET synchronous_standby_names = '*'`), d.execute(ctx, `SELECT pg_reload_conf()`))
	if err != nil {
		return err
	}
	err = testkit.Until(ctx, 2*time.Minute, "the standby to be synchronous", func() (bool, error) {
		return d.exists(ctx, `SELECT FROM pg_stat_replication WHERE sync_state = 'sync'`)
	})
	return errors.Join(err, d.execute(ctx, `SELECT pg_logical_emit_message(true, 'drill', 'a commit to wait for')`))
}

// hotTables are those that every order writes.
var hotTables = []string{
	"rondo_order.orders", "rondo_order.rondo_outbox", "rondo_inventory.stock", "rondo_inventory.rondo_inbox",
	"rondo_payment.ledger", "rondo_payment.rondo_checkpoints",
}

// prepareSlowTables makes each write to a hot table sleep, for as long as public.slow_tables names it.
func (d *database) prepareSlowTables(ctx context.Context) error {
	sql := `CREATE TABLE public.slow_tables (name regclass PRIMARY KEY, seconds float8);
		CREATE FUNCTION public.slow_down() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			PERFORM pg_sleep(seconds) FROM public.slow_tables WHERE name = TG_RELID;
			RETURN NULL;
		END $$;`
	for _, table := range hotTables {
		sql += fmt.Sprintf(`CREATE TRIGGER slow_down AFTER INSERT OR UPDATE ON %s EXECUTE FUNCTION public.slow_down();`, table)
	}
	return d.execute(ctx, sql)
}

func (d dealer) crashPostgres() fault {
	return fault{kind: "PostgreSQL crashed", target: "postgres", strike: func(ctx context.Context) error {
		d.postgres.Crash()
		return d.postgres.Start(ctx)
	}}
}

func (d dealer) promoteStandby() fault {
	together := d.seconds(2, 4)
	return fault{kind: "synchronous standby promoted", target: "postgres", strike: func(ctx context.Context) error {
		return d.failOver(ctx, together)
	}}
}

func (d dealer) slowTable() fault {
	table, delay, length := oneOf(d.random, hotTables), d.seconds(0, 1), d.seconds(2, 8)
	return fault{kind: "table slow", target: "slow " + table, strike: func(ctx context.Context) error {
		err := d.execute(ctx, `INSERT INTO public.slow_tables VALUES ($1::text::regclass, $2) ON CONFLICT DO NOTHING`, table, delay.Seconds())
		pause(ctx, length)
		return errors.Join(err, d.execute(ctx, `DELETE FROM public.slow_tables WHERE name = $1::text::regclass`, table))
	}}
}

func (d dealer) lockTable() fault {
	table, length := oneOf(d.random, hotTables), d.seconds(2, 12) // past the workers' lock timeout, or not
	return fault{kind: "table locked", target: "lock " + table, strike: func(ctx context.Context) error {
		result := errMissed
		_ = pgx.BeginFunc(ctx, d.db, func(tx pgx.Tx) error { // another fault may end it early
			_, err := tx.Exec(ctx, `SET LOCAL lock_timeout = '5s'; LOCK TABLE `+table+` IN EXCLUSIVE MODE`)
			if err == nil {
				result = nil
				pause(ctx, length)
			}
			return err
		})
		return result
	}}
}

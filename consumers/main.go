package consumers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rondo/rondo/internal/config"
)

const usage = `Usage: %[1]s [--env-file FILE] [migrate | sql | recover [--accept-missing] | --version | --help]

Runs the %[2]s consumer until SIGTERM. "migrate" creates its tables and topics.
"sql" prints the tables' SQL, for a migration tool of your own.
"recover" brings it back after its database was restored from a backup.

Settings, from the environment:
%[3]s`

// Main is a worker's whole main function: it reads the arguments and the
// environment, runs the consumer until SIGTERM or SIGINT, and exits.
func Main(c Consumer) {
	given, err := config.TakeEnvFile(os.Args[1:])
	program, args := filepath.Base(os.Args[0]), strings.Join(given, " ")
	switch {
	case err != nil:
		fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
		os.Exit(2)
	case args == "sql":
		c.printSQL(program)
	case args == "--version":
		fmt.Println(program, config.Version())
	case args == "--help" || args == "-h":
		fmt.Printf(usage, program, c.Name, config.Help(c.specs()...))
	case !slices.Contains([]string{"", "migrate", "recover", "recover --accept-missing"}, args):
		fmt.Fprintf(os.Stderr, "%s: unknown arguments %q; see --help\n", program, args)
		os.Exit(2)
	default:
		settings, err := c.loadSettings()
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: bad settings (see --help):\n%v\n", program, err)
			os.Exit(2)
		}
		if err := c.command(settings, args); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
			os.Exit(1)
		}
	}
}

// printSQL needs only the settings that the consumer's name depends on.
func (c Consumer) printSQL(program string) {
	if c.Settings != nil {
		_ = config.Fill(c.Settings) // SQL refuses a name that is missing
	}
	script, err := SQL(c)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
		os.Exit(1)
	}
	fmt.Print(script)
}

func (c Consumer) specs() []config.Spec {
	if c.Settings == nil {
		return []config.Spec{&Settings{}}
	}
	return []config.Spec{&Settings{}, c.Settings}
}

// loadSettings also configures the consumer, whose name may come from them.
func (c *Consumer) loadSettings() (Settings, error) {
	settings, err := LoadSettings()
	var badOwn error
	if c.Settings != nil {
		badOwn = config.Fill(c.Settings)
	}
	if badOwn == nil {
		*c = c.configured()
	}
	_, noDatabase := settings.URLOf(c.Name)
	return settings, errors.Join(config.Misspelt(c.specs()...), err, settings.RequireBrokers(), noDatabase, badOwn)
}

func (c Consumer) command(settings Settings, args string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch args {
	case "migrate":
		warnings, err := Migrate(ctx, settings, os.Stdout, c)
		for _, warning := range warnings {
			fmt.Fprintln(os.Stderr, "warning:", warning)
		}
		return err
	case "recover", "recover --accept-missing":
		return Recover(ctx, settings, os.Stdout, c, args != "recover")
	}
	w, err := NewWorker(c, settings, settings.Logger(os.Stderr))
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- w.Run(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		stop() // a second signal ends the process at once
	}
	select {
	case err := <-done:
		return err
	case <-time.After(settings.ShutdownTimeout):
		return errors.New("did not drain within RONDO_SHUTDOWN_TIMEOUT; what was not committed will be delivered again")
	}
}

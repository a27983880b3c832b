package config

import (
	"fmt"
	"os"
	"strings"
)

// RunCheck carries out a worker's command `check` and exits, if that is what it was started with. It needs no broker or database.
func RunCheck(program, usage string, settings Spec, check func(argument string) error) {
	args, _ := TakeEnvFile(os.Args[1:]) // the worker reports a bad one
	switch {
	case len(args) == 1 && (args[0] == "--help" || args[0] == "-h"):
		fmt.Print(usage)
		return
	case len(args) == 0 || args[0] != "check":
		return
	case len(args) > 2 || len(args) == 2 && strings.HasPrefix(args[1], "-"):
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	if err := Fill(settings); err != nil {
		fmt.Fprintf(os.Stderr, "%s: bad settings (see --help):\n%v\n", program, err)
		os.Exit(2)
	}
	if err := check(strings.Join(args[1:], "")); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
		os.Exit(1)
	}
	os.Exit(0)
}

package migrate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/testkit"
)

func TestReleasedCommandsAndFlagsAreStillThere(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r testkit.Release) {
		stillThere(t, recorded(r, "commands.txt"), commands(t, today()))
	})
}

func TestReleasedVariablesAreStillThere(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r testkit.Release) {
		stillThere(t, recorded(r, "variables.txt"), variables(t, today()))
	})
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r testkit.Release) {
		stillThere(t, recorded(r, "migrations.txt"), migrations(testkit.Root()))
	})
}

// What is read from a program's --help.
var (
	subcommandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]`)
	flagLine       = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))?  .*?(?:\(default ([^ ()]+)\))?$`)
	workerArgument = regexp.MustCompile(`[a-z-]+`)
	variableName   = regexp.MustCompile(`RONDO_[A-Z_<>]+`)
)

func help(t *testing.T, bin, command string) string {
	words := strings.Fields(command + " --help")
	text, err := testkit.Output(testkit.Deployment{Bin: bin}.Command(t.Context(), words[0], words[1:]...))
	check(t, err)
	return text
}

// commands returns a line for each command, each flag, each of a flag's choices and its default.
func commands(t *testing.T, bin string) []string {
	all := commandsUnder(t, bin, "rondo")
	for _, service := range services {
		program := service + "-worker"
		for _, line := range lines(help(t, bin, program)) {
			if arguments, isUsage := strings.CutPrefix(line, "Usage: "+program); isUsage {
				for _, argument := range workerArgument.FindAllString(arguments, -1) {
					all = append(all, program+" "+argument)
				}
			}
		}
	}
	return all
}

func commandsUnder(t *testing.T, bin, command string) []string {
	all := []string{command}
	_, usage, _ := strings.Cut(help(t, bin, command), "\nUsage:\n")
	for _, found := range flagLine.FindAllStringSubmatch(usage, -1) {
		short, flag, value, byDefault := found[1], command+" "+found[2], found[3], found[4]
		switch {
		case value == "":
			all = append(all, flag)
		case strings.Contains(value, "|"):
			for choice := range strings.SplitSeq(value, "|") {
				all = append(all, flag+" "+choice)
			}
		default:
			all = append(all, flag+" VALUE")
		}
		if short != "" {
			all = append(all, command+" "+short)
		}
		if byDefault != "" {
			all = append(all, flag+" is "+byDefault+" by default")
		}
	}
	for _, found := range subcommandLine.FindAllStringSubmatch(usage, -1) {
		all = append(all, commandsUnder(t, bin, command+" "+found[1])...)
	}
	return all
}

// variables returns a line for each variable that a program's help lists.
func variables(t *testing.T, bin string) (all []string) {
	programs := []string{"rondo", "rondo settings", "step-worker"}
	for _, service := range services {
		programs = append(programs, service+"-worker")
	}
	for _, program := range programs {
		for _, line := range lines(help(t, bin, program)) {
			if !strings.HasPrefix(strings.TrimPrefix(line, "  "), "RONDO_") {
				continue // a description, which may mention any variable
			}
			for _, name := range variableName.FindAllString(line, -1) {
				all = append(all, program+": "+name)
			}
		}
	}
	return all
}

// migrations returns the name and checksum of each migration. Its folder is left out, as its package may move.
func migrations(root string) (all []string) {
	for _, path := range sourceFiles(root) {
		folders := strings.Split(filepath.ToSlash(must(filepath.Rel(root, path))), "/")
		if slices.Contains(folders, "migrations") || slices.Contains(folders, "step_migrations") {
			all = append(all, fmt.Sprintf("%s %x", filepath.Base(path), sha256.Sum256(must(os.ReadFile(path)))))
		}
	}
	return all
}

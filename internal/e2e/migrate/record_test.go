//go:build record

package migrate

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
)

var commit = flag.String("commit", "", "the tag or commit that was released")

// TestRecord makes the folder of the next release, from that release's own source and binaries.
// It never writes to a folder that was there before.
func TestRecord(t *testing.T) {
	r := nextRelease(t)
	check(t, os.Mkdir(r.Path(""), 0o755))
	defer func() {
		if t.Failed() {
			check(t, os.RemoveAll(r.Path("")))
		}
	}()
	write := func(file string, content []byte) { check(t, os.WriteFile(r.Path(file), content, 0o644)) }
	writeLines := func(file string, all []string) {
		if len(all) == 0 {
			t.Fatalf("found nothing to record in %s", file)
		}
		write(file, []byte(strings.Join(sortedSet(all), "\n")+"\n"))
	}

	source, bin := t.TempDir(), t.TempDir()
	check(t, r.Build(t.Context(), source, bin))
	writeLines("messages.jsonl", sampleMessages(t, source))
	writeLines("migrations.txt", migrations(source))
	writeLines("commands.txt", commands(t, bin))
	writeLines("variables.txt", variables(t, bin))

	s := newShop(t)
	leaveWorkInEveryQueue(s, bin)
	r.Recorded = time.Now().UTC().Truncate(time.Second)
	write("database.sql", s.dumpDatabase())
	write("cluster.json", indented(s.dumpCluster()))

	seen, outcome := takeOver(t, r, bin)
	writeLines("fields.txt", seen.fields)
	writeLines("routes.txt", seen.routes)
	writeLines("metrics.txt", seen.metrics)
	writeLines("outcome.txt", outcome)
	write("release.json", indented(r))
}

func nextRelease(t *testing.T) testkit.Release {
	if *commit == "" {
		t.Fatal("name the release with -commit")
	}
	hash, err := testkit.Git(t.Context(), "rev-parse", "--verify", "--end-of-options", *commit+"^{commit}")
	check(t, err)
	earlier := must(testkit.Releases())
	next := testkit.Release{Number: len(earlier) + 1, Commit: strings.TrimSpace(hash)}
	for _, r := range earlier {
		if r.Commit == next.Commit {
			t.Fatalf("%s is recorded already, as release %d", *commit, r.Number)
		}
	}
	return next
}

func indented[T cluster | testkit.Release](value T) []byte {
	return append(must(json.MarshalIndent(value, "", " ")), '\n')
}

// sampleMessages has the release's own test print a message of each type.
func sampleMessages(t *testing.T, source string) (all []string) {
	test := exec.CommandContext(t.Context(), "go", "test", "./events", "-v", "-run", "TestSamplesReadTheSameInBothModes")
	test.Dir = source
	output, err := testkit.Output(test)
	check(t, err)
	for _, line := range lines(output) {
		if _, message, found := strings.Cut(line, "record: "); found {
			all = append(all, message)
		}
	}
	return all
}

// serverSpecific matches comments, settings and psql's own commands, which differ between versions of PostgreSQL.
var serverSpecific = regexp.MustCompile(`(?m)^((--|SET |\\|SELECT pg_catalog.set_config).*)?\n`)

func (s *shop) dumpDatabase() []byte {
	dump, err := testkit.Output(exec.CommandContext(s.Context(), filepath.Join(s.Postgres.Bin, "pg_dump"),
		"--inserts", "--no-owner", "--no-privileges", s.Postgres.URL))
	check(s.T, err)
	return []byte(serverSpecific.ReplaceAllString(dump, ""))
}

func (s *shop) dumpCluster() cluster {
	c := cluster{Topics: map[string][]record{}, Groups: map[string]map[string]int64{}}
	admin := kadm.NewClient(s.kafka)
	must(admin.ListEndOffsets(s.Context())).Each(func(end kadm.ListedOffset) {
		c.Topics[end.Topic] = s.read(end.Topic, end.Offset)
	})
	for _, group := range must(admin.ListGroups(s.Context())).Groups() {
		c.Groups[group] = map[string]int64{}
		must(admin.FetchOffsets(s.Context(), group)).Each(func(o kadm.OffsetResponse) { c.Groups[group][o.Topic] = o.At })
	}
	return c
}

func (s *shop) read(topic string, count int64) (all []record) {
	reader := must(kgo.NewClient(kgo.SeedBrokers(s.Brokers...), kgo.ConsumeTopics(topic)))
	defer reader.Close()
	for int64(len(all)) < count {
		fetches := reader.PollFetches(s.Context())
		check(s.T, fetches.Err())
		for _, r := range fetches.Records() {
			one := record{Time: r.Timestamp.UTC(), Key: string(r.Key), Value: string(r.Value)}
			for _, h := range r.Headers {
				one.Headers = append(one.Headers, [2]string{h.Key, string(h.Value)})
			}
			all = append(all, one)
		}
	}
	return all
}

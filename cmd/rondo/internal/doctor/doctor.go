// Package doctor checks a deployment's brokers and databases with the settings and the rights of where it runs. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
)

// Exam says what to check.
type Exam struct {
	*admin.Deployment
	// Only narrows it to one consumer.
	Only string
	// Operator asks for the rights of the rondo command, in place of the workers'.
	Operator bool
	// Programs are the consumers that this build knows, and so can check before they have a schema.
	Programs []consumers.Consumer
	// Steps are those on the route, which must have a schema.
	Steps []string
	Now   func() time.Time
}

// patient is a consumer under examination.
type patient struct {
	admin.Consumer
	// program is nil for one that is known only from its schema.
	program *consumers.Consumer
}

// Run makes every check that it can. Its error is about the request, and not the deployment.
func (e Exam) Run(ctx context.Context) (Report, error) {
	client, err := kafka.Open(e.Settings.Kafka)
	if err != nil {
		return Report{}, admin.Usagef("%w", err)
	}
	defer client.Close()
	patients, err := e.patients(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Findings: []Finding{}}
	cluster := brokerExam{&report, client, e.Settings.Kafka, e.Now()}.run(ctx)
	if cluster.entry != "" {
		topicExam{&report, client, e.Settings.Kafka, cluster}.run(ctx, e.needs(&report, patients))
	} else {
		report.add(Unchecked, ACL, "topics and groups", "no broker could be asked", runAgain)
	}
	databaseExam{&report, e, cluster.id}.run(ctx, patients)
	report.sort()
	return report, ctx.Err()
}

const runAgain = "put right the problems above, and run `rondo doctor` again"

// patients leaves out what does not run with these settings: participants that are not built on Rondo, and optional workers that never ran.
func (e Exam) patients(ctx context.Context) ([]patient, error) {
	if err := e.RequireDatabase(); err != nil {
		return nil, err
	}
	var found []admin.Consumer
	var err error
	if e.programOf(e.Only) != nil || slices.Contains(e.Steps, e.Only) { // it need not have a schema yet
		found = e.Describe(ctx, e.Only)
	} else if found, err = e.Consumers(ctx, e.Only); err != nil {
		return nil, err
	}
	for _, step := range e.Steps {
		if e.Only == "" && !slices.ContainsFunc(found, func(c admin.Consumer) bool { return c.Name == step }) {
			found = append(found, e.Describe(ctx, step)...)
		}
	}
	var all []patient
	for _, c := range found {
		if c.IsExternal() && e.Only != "" {
			return nil, admin.Usagef("%s", c.Blindness())
		}
		if !c.IsExternal() && (e.Only != "" || !c.Unused()) {
			all = append(all, patient{c, e.programOf(c.Name)})
		}
	}
	return all, nil
}

func (e Exam) programOf(name string) *consumers.Consumer {
	at := slices.IndexFunc(e.Programs, func(c consumers.Consumer) bool { return c.Name == name })
	if at < 0 {
		return nil
	}
	return &e.Programs[at]
}

// needs is the rights that the settings' principal must have, by full name.
type needs struct {
	topics map[events.Topic]need
	groups []string
}

type need struct {
	read, write bool
	// foreign is a topic that is not Rondo's to create, or to judge.
	foreign bool
}

func (e Exam) needs(report *Report, patients []patient) needs {
	all := needs{topics: map[events.Topic]need{}}
	use := func(topic events.Topic, writes bool) {
		full := topic.In(e.Settings.TopicPrefix)
		n := all.topics[full]
		n.foreign = topic.IsExact()
		if e.Operator {
			n.read = !n.foreign || !writes || n.read
			n.write = (topic.IsCommands() || topic == events.Decisions) && !n.foreign
		} else {
			n.read = n.read || !writes
			n.write = n.write || writes
		}
		all.topics[full] = n
	}
	for _, p := range patients {
		if p.program == nil && p.Err != nil {
			report.add(Unchecked, ACL, p.Name, "its topics are not known, since its schema could not be read", runAgain)
			continue
		}
		reads, writes := p.topics(e.Settings.TopicPrefix)
		ownRecords := []events.Topic{events.MarkersOf(p.Name), events.Decisions}
		for _, topic := range slices.Concat(reads, ownRecords) {
			use(topic, false)
		}
		for _, topic := range slices.Concat(writes, ownRecords, []events.Topic{events.DeadLetters}) {
			use(topic, true)
		}
		if len(reads) > 0 {
			all.groups = append(all.groups, e.Settings.Group(p.Name))
		}
	}
	return all
}

// topics returns them as the consumer names them: without the prefix, or exactly after a slash.
func (p patient) topics(prefix string) (reads, writes []events.Topic) {
	if p.program == nil {
		for _, topic := range p.Topics() {
			name, ours := strings.CutPrefix(string(topic), cmp.Or(p.Identity.Prefix, prefix)+".")
			if !ours {
				name = "/" + name
			}
			reads = append(reads, events.Topic(name))
		}
		return reads, p.Publishes
	}
	program := *p.program
	if program.Configure != nil {
		program.Handlers, program.Publishes = slices.Clone(program.Handlers), slices.Clone(program.Publishes)
		program.Configure(&program)
	}
	for _, handler := range program.Handlers {
		for _, like := range handler.Of {
			if topic := like.Kind().Topic; topic != "" { // a timer has none
				reads = append(reads, topic)
			}
		}
	}
	return reads, program.Publishes
}

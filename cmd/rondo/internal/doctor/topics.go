package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/text"
)

// topicExam checks the topics, and the rights to them and to the groups.
type topicExam struct {
	*Report
	client   *kafka.Client
	settings config.Kafka
	cluster  cluster
}

const (
	rightsUntold = "the brokers do not say what this principal may do"
	checkByHand  = "compare its rights with the table of ACLs in docs/operating/kafka.md"
)

func (e topicExam) run(ctx context.Context, needed needs) {
	for _, group := range needed.groups {
		e.checkGroup(ctx, group)
	}
	states, err := e.client.TopicStates(ctx, e.cluster.entry, slices.Sorted(maps.Keys(needed.topics)))
	if err != nil {
		e.add(Problem, Topics, e.cluster.entry, "it did not describe the topics: "+err.Error(), "see the broker's log")
		return
	}
	slices.SortFunc(states, func(a, b kafka.TopicState) int { return cmp.Compare(a.Topic, b.Topic) })
	own := map[events.Topic]kafka.TopicState{}
	for _, state := range states {
		n := needed.topics[state.Topic]
		e.checkTopic(state, n)
		if state.Partitions > 0 && !n.foreign {
			own[state.Topic] = state
		}
	}
	if len(own) > 0 {
		e.checkSettings(ctx, own)
	}
}

func (e topicExam) checkGroup(ctx context.Context, group string) {
	rights, err := e.client.GroupRights(ctx, e.cluster.entry, group)
	switch {
	case err != nil:
		e.add(Unchecked, ACL, group, "the group's coordinator could not be asked: "+causeOf(err), runAgain)
		return
	case !rights.Known:
		e.add(Unchecked, ACL, group, rightsUntold, checkByHand)
	case !rights.Read:
		e.lacks("Read", "group", group, "DescribeGroup and AlterGroup")
	}
	e.Examined.Groups++
}

func (e topicExam) checkTopic(state kafka.TopicState, n need) {
	e.Examined.Topics++
	name := string(state.Topic)
	switch {
	case errors.Is(state.Err, kafka.ErrNoTopic) && n.foreign:
		e.add(Problem, Topics, name, "it does not exist", "create it, or correct its name in the consumer")
	case errors.Is(state.Err, kafka.ErrNoTopic):
		e.add(Problem, Topics, name, "it does not exist", "check RONDO_TOPIC_PREFIX, then run `rondo migrate`")
	case state.Err != nil:
		e.add(Problem, Topics, name, state.Err.Error(), "see the broker's log")
	case !state.Rights.Known:
		e.add(Unchecked, ACL, name, rightsUntold, checkByHand)
	default:
		if n.read && !state.Rights.Read {
			e.lacks("Read", "topic", name, "DescribeTopic and ReadData")
		}
		if n.write && !state.Rights.Write {
			e.lacks("Write", "topic", name, "DescribeTopic and WriteData")
		}
	}
	if state.Leaderless > 0 {
		e.add(Problem, Topics, name, "no leader for "+text.Count(state.Leaderless, "partition"), "bring back the brokers that hold it")
	}
}

// lacks reports a missing ACL. MSK's IAM has other names for it.
func (e topicExam) lacks(operation, resource, name, iamActions string) {
	fix := fmt.Sprintf("kafka-acls.sh --bootstrap-server %s --add --allow-principal %s --operation %s --%s %s",
		admin.ShellWord(e.cluster.entry), admin.ShellWord("User:"+e.principal()), operation, resource, admin.ShellWord(name))
	if e.settings.SASLMechanism == config.MSKIAM {
		fix = fmt.Sprintf("allow the role kafka-cluster's actions %s on this %s", iamActions, resource)
	}
	e.add(Problem, ACL, name, fmt.Sprintf("no right to %s this %s", operation, resource), fix)
}

// principal is the name that Kafka gives this client by default. That of a token is the broker's to choose.
func (e topicExam) principal() string {
	if e.settings.SASLMechanism != "" {
		return cmp.Or(e.settings.SASLUsername, "PRINCIPAL")
	}
	if security, _ := e.settings.TLSConfig(); security != nil && len(security.Certificates) > 0 {
		return security.Certificates[0].Leaf.Subject.String()
	}
	return "ANONYMOUS"
}

func (e topicExam) checkSettings(ctx context.Context, states map[events.Topic]kafka.TopicState) {
	const seeThem = "run `rondo doctor` as a principal with DescribeConfigs, or look in your provider's console"
	all, err := e.client.Safeties(ctx, slices.Sorted(maps.Keys(states)))
	if err != nil {
		e.add(Unchecked, Topics, "topics' settings", err.Error(), runAgain)
	}
	for _, s := range all {
		name := string(s.Topic)
		switch {
		case s.Replicas < 2 && e.cluster.brokers > 1:
			e.add(Problem, Durability, name, kafka.OneReplica, "add replicas with kafka-reassign-partitions.sh")
		case s.Replicas < 2:
			e.add(Warning, Durability, name, kafka.OneReplica, "for production, use three brokers and three replicas")
		}
		for _, risk := range s.Risks {
			e.add(Problem, Topics, name, risk.String(), fmt.Sprintf(
				"kafka-configs.sh --bootstrap-server %s --alter --topic %s --add-config %s=%s",
				admin.ShellWord(e.cluster.entry), admin.ShellWord(name), risk.Setting, risk.Safe))
		}
		if inSync := states[s.Topic].FewestInSync; inSync < s.MinInSync && s.MinInSync <= s.Replicas {
			e.add(Problem, Topics, name, fmt.Sprintf("a partition has %s in sync, and a write needs %d",
				text.Count(inSync, "replica"), s.MinInSync), "bring back the brokers that hold it")
		}
		if s.Unseen != "" {
			e.add(Unchecked, Topics, name, s.Unseen, seeThem)
		}
	}
}

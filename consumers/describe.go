package consumers

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/timers"
)

var (
	namePattern  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	exactPattern = regexp.MustCompile(`^/[A-Za-z0-9._-]{1,249}$`)
)

// describe checks the consumer, and returns what it says of itself in its schema, and its routes.
func (c Consumer) describe(settings Settings) (control.State, engine.Routes, error) {
	table, err := routesOf(c.Handlers, settings)
	if !namePattern.MatchString(c.Name) {
		err = fmt.Errorf("consumer name %q is not up to 40 lower-case letters, digits and underscores", c.Name)
	}
	for _, topic := range c.topics() {
		if topic.IsExact() && !exactPattern.MatchString(string(topic)) {
			err = fmt.Errorf("topic %q is not a slash and then up to 249 letters, digits, dots, dashes and underscores", topic)
		}
	}
	redrive := HandleFunc(c.Caller.callAgain).adapt()
	for _, like := range c.Caller.Of {
		table.ByKind[events.Kind{Type: like.Kind().Type, Topic: calls.Topic}] = engine.Route{Handler: redrive, Like: like}
	}
	state := control.State{
		Name: c.Name, Kinds: table.read, Publishes: c.Publishes, RawTopics: map[events.Topic]control.RecordIdentity{},
		Rebuildable: c.Rebuildable, SkipsHistory: c.SkipHistory, Journals: !c.OwnHistory, Home: control.Home{Prefix: settings.TopicPrefix},
	}
	for topic, route := range table.Raw {
		state.RawTopics[topic] = control.ByPosition
		if _, identified := route.Like.(interface{ Identity() string }); identified {
			state.RawTopics[topic] = control.ByContent
		}
	}
	return state, table.Routes, err
}

// routeTable is some handlers' routes, with the kinds that they read from topics, in the order given.
type routeTable struct {
	engine.Routes
	read []events.Kind
}

func routesOf(handlers []Handler, settings Settings) (routeTable, error) {
	table := routeTable{Routes: engine.Routes{
		ByKind: map[events.Kind]engine.Route{}, Raw: map[events.Topic]engine.Route{}, DecodeTimeout: settings.HandlerTimeout,
	}}
	for _, handler := range handlers {
		adapted := handler.Handle.adapt()
		for _, like := range handler.Of {
			if err := table.add(engine.Route{Handler: adapted, Like: like, Decode: handler.Decode}, settings.TopicPrefix); err != nil {
				return table, err
			}
		}
	}
	return table, nil
}

func (t *routeTable) add(route engine.Route, prefix string) error {
	kind := events.Kind{Type: route.Like.Kind().Type, Topic: timers.Topic}
	if !isTimer(route.Like) {
		kind.Topic = route.Like.Kind().Topic.In(prefix)
	}
	_, taken := t.ByKind[kind]
	_, raw := t.Raw[kind.Topic]
	shared := slices.ContainsFunc(t.read, func(other events.Kind) bool { return other.Topic == kind.Topic })
	switch {
	case taken:
		return fmt.Errorf("two handlers for %s", kind.Type)
	case raw || shared && route.Decode != nil:
		return fmt.Errorf("topic %s has a decoder, and so can have only one handler", kind.Topic)
	case route.Decode != nil && isTimer(route.Like):
		return fmt.Errorf("%s has a decoder, and its Kind names no topic", kind.Type)
	case route.Decode != nil:
		t.Raw[kind.Topic] = route
	default:
		t.ByKind[kind] = route
	}
	if !isTimer(route.Like) {
		t.read = append(t.read, kind)
	}
	return nil
}

func isTimer(like events.Payload) bool { return like.Kind().Topic == "" }

func (c Consumer) hasTimers() bool {
	return slices.ContainsFunc(c.Handlers, func(h Handler) bool { return slices.ContainsFunc(h.Of, isTimer) })
}

// topics returns every topic that the consumer reads or writes, without the prefix.
func (c Consumer) topics() []events.Topic {
	topics := append([]events.Topic{events.DeadLetters}, c.Publishes...)
	for _, handler := range c.Handlers {
		for _, like := range handler.Of {
			if !isTimer(like) {
				topics = append(topics, like.Kind().Topic)
			}
		}
	}
	return topics
}

// fullNames returns each topic's once, sorted.
func fullNames(topics []events.Topic, prefix string) []events.Topic {
	full := make([]events.Topic, len(topics))
	for i, topic := range topics {
		full[i] = topic.In(prefix)
	}
	slices.Sort(full)
	return slices.Compact(full)
}

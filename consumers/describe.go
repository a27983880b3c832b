package consumers

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

var (
	namePattern  = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	exactPattern = regexp.MustCompile(`^/[A-Za-z0-9._-]{1,249}$`)
)

// describe checks the consumer, and returns what it says of itself in its schema, and its routes.
func (c Consumer) describe(settings Settings) (control.State, engine.Routes, error) {
	table, err := routesOf(c.Handlers, settings)
	if _, badAdopt := routesOf([]Handler{c.Adopt}, settings); badAdopt != nil {
		err = badAdopt
	}
	if !namePattern.MatchString(c.Name) {
		err = fmt.Errorf("consumer name %q is not up to 40 lower-case letters, digits and underscores", c.Name)
	}
	for _, topic := range c.topics() {
		if topic.IsExact() && !exactPattern.MatchString(string(topic)) {
			err = fmt.Errorf("topic %q is not a slash and then up to 249 letters, digits, dots, dashes and underscores", topic)
		}
	}
	redrive := &Handler{Handle: c.Caller.callAgain}
	for _, like := range c.Caller.Of {
		table.ByKind[events.Kind{Type: like.Kind().Type, Topic: calls.Topic}] = engine.Route{Handler: redrive, Like: like}
	}
	state := control.State{
		Gate: control.Gate{Name: c.Name, Identity: control.Identity{Prefix: settings.TopicPrefix}}, Kinds: table.read, Publishes: c.Publishes, RawTopics: map[events.Topic]control.RecordIdentity{},
		Rebuildable: c.Rebuildable, SkipsHistory: c.SkipHistory, Journals: !c.OwnHistory,
	}
	for topic, routes := range table.Raw {
		state.RawTopics[topic] = control.ByContent
		for _, route := range routes {
			if _, identified := route.Like.(events.Identified); !identified {
				state.RawTopics[topic] = control.ByPosition
			}
		}
	}
	table.ByKind[events.Kind{Type: outbox.UnsentType, Topic: outbox.UnsentTopic}] = engine.Route{Handler: new(On(sendAgain)), Like: outbox.Unsent{}}
	return state, table.Routes, err
}

// sendAgain handles the redrive of an outbox row that a person gave up.
func sendAgain(_ context.Context, tx *Tx, _ *events.Message, row outbox.Unsent) error {
	engine.SendAgain(tx, row.Record())
	return nil
}

// kindsOf returns all that some routes handle, in a fixed order.
func kindsOf(routes engine.Routes) []events.Kind {
	kinds := slices.Collect(maps.Keys(routes.ByKind))
	for topic, raw := range routes.Raw {
		for _, route := range raw {
			kinds = append(kinds, events.Kind{Type: route.Like.Kind().Type, Topic: topic})
		}
	}
	slices.SortFunc(kinds, func(a, b events.Kind) int { return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Type, b.Type)) })
	return kinds
}

// annotate adds to a dead letter what its payload says of itself.
func annotate(l *deadletter.Letter, data events.Payload) {
	if compensation, ok := data.(events.Compensating); ok {
		l.IdempotencyKey = text.Safe(compensation.Token(), 500)
	}
	if holding, ok := data.(events.Holding); ok {
		l.HeldMoney, l.HeldUnits = holding.Held()
	}
}

// routeTable is some handlers' routes, with the kinds that they read from topics, in the order given.
type routeTable struct {
	engine.Routes
	read []events.Kind
}

func routesOf(handlers []Handler, settings Settings) (routeTable, error) {
	table := routeTable{Routes: engine.Routes{
		ByKind: map[events.Kind]engine.Route{}, Raw: map[events.Topic][]engine.Route{}, DecodeTimeout: settings.HandlerTimeout,
	}}
	for _, handler := range handlers {
		if len(handler.Of) > 0 && handler.Handle == nil && handler.Book == nil {
			return table, fmt.Errorf("the handler of %s has neither Handle nor Book", handler.Of[0].Kind().Type)
		}
		for _, like := range handler.Of {
			if err := table.add(engine.Route{Handler: &handler, Like: like}, settings.TopicPrefix); err != nil {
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
	decodes := route.Handler.Decode != nil
	shared := slices.ContainsFunc(t.read, func(other events.Kind) bool { return other.Topic == kind.Topic })
	switch err := engine.CheckMethods(route.Like); {
	case err != nil:
		return err
	case taken || slices.Contains(t.read, kind):
		return fmt.Errorf("two handlers for %s", kind.Type)
	case shared && raw != decodes:
		return fmt.Errorf("topic %s has a decoder, and so each of its handlers needs one", kind.Topic)
	case decodes && isTimer(route.Like):
		return fmt.Errorf("%s has a decoder, and its Kind names no topic", kind.Type)
	case decodes:
		t.Raw[kind.Topic] = append(t.Raw[kind.Topic], route)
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
	topics := append([]events.Topic{events.DeadLetters, events.Decisions, events.MarkersOf(c.Name)}, c.Publishes...)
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

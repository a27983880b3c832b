package events

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// StepName names a participant on a route. A step's consumer has the same name.
type StepName string

// The two participants that every route has.
const (
	Inventory StepName = "inventory"
	Payment   StepName = "payment"
)

// Limits of a route.
const (
	MaxSteps     = 8 // besides inventory and payment
	MaxStepLimit = 366 * 24 * time.Hour
)

var (
	stepNamePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,29}$`)
	// Besides the workers' names, these are what an order awaits of payment and inventory.
	reservedNames = []StepName{"order", Inventory, Payment, "notify", "refund", "release"}
)

// Validate refuses a name that a shop's own step cannot have.
func (n StepName) Validate() error {
	switch {
	case n == "":
		return errors.New("a step has no name")
	case !stepNamePattern.MatchString(string(n)):
		return fmt.Errorf("step %.40q must be a lower-case letter and up to 29 more, digits or underscores", n)
	case slices.Contains(reservedNames, n):
		return fmt.Errorf("step %q has a name that is Rondo's own", n)
	}
	return nil
}

// IsStep reports whether the name is that of a shop's own step.
func (n StepName) IsStep() bool { return n != "" && n != Inventory && n != Payment }

// Stage is one participant's place on a route. Only steps have a limit and options.
type Stage struct {
	Name        StepName `json:"name"`
	LimitMillis int64    `json:"limit_ms,omitzero"`
	// Continue lets the order go on unchecked when the limit ends.
	Continue bool `json:"continue,omitzero"`
	// NoUndo says that the step holds nothing, and is sent no undo.
	NoUndo bool `json:"no_undo,omitzero"`
}

// The options of a step, as a route spells them.
const (
	continueOption = "continue"
	noUndoOption   = "no-undo"
)

// Route lists who acts on an order, in turn. It is stamped on [OrderPlaced], and never changes for that order.
// Inventory is first, and payment is on it. An empty route stands for those two alone, and its methods say so.
//
// # Forward
//
// There is no coordinator. A step's turn has come once it has [OrderPlaced] with its own name on the route, and the
// success of everyone in [Route.Before]: [StockReserved], [PaymentCaptured], or [StepSucceeded]. They travel on four
// topics and arrive in any order, so a step stores each success, even before it knows the order. It must not infer one
// from another, as a replacement payment worker may act too early. It does not begin past the order's deadline.
//
// The step's limit runs from its turn. It ends its turn with one message on [StepEvents]: [StepSucceeded], made by
// [OrderPlaced.Success]; [StepRefused]; or [StepTimedOut]. Whichever it decides first stands.
//
// Payment stores no join. It ignores a [StockReserved] that names a Next step, and charges on the [StepSucceeded] that
// carries a [Bill]. The step before payment sends that one, having joined all before itself.
//
// When the limit of a step with Continue ends, the order worker sends [StepSkipped], which stands for its success. It does
// so by its own clock, as the step may be down. The step may still announce a verdict: a refusal then cancels an open order.
//
// The order is confirmed once payment and every step have succeeded. [OrderConfirmed] has the steps' results.
//
// # Backward
//
// After a refusal, a decline, a cancel or a timeout, the order worker undoes everyone on the route, in reverse order and
// one at a time, whether they were reached or not. Those with NoUndo are left out, and one that said no in time.
// When inventory rejects, no step has begun, and none is undone.
//
// A step gets [UndoStep], claims its [UndoToken], undoes what it did, if anything, and replies [StepUndone]. From then
// on it never begins or succeeds for that order, even one that it has not heard of yet. If the undo is dead-lettered it
// sends [UndoFailed], and the order is MANUAL_PENDING until a redrive or a [ResolveStep] brings the StepUndone.
//
// # Answers
//
// A person or a system answers for a step by sending [AnswerStep] to the order worker. While the order awaits that
// step, the worker forwards it as [StepAnswered]. The step alone decides between it and its timer, and announces the
// outcome as usual. There is no other reply: what became of an answer, its [Fate], is read from the order's state.
//
// # Topics
//
// All steps share [StepEvents] and [StepCommands].
// Every step handles all the types on StepCommands, as an unknown type there would be a dead letter.
// It ignores those that name another step, also when they are dead-lettered.
type Route []Stage

// ParseRoute reads a route such as "inventory,fraud:20s:continue:no-undo,payment,dispatch:72h".
// A step without a limit gets defaultLimit. The route is empty if it has no steps.
func ParseRoute(text string, defaultLimit time.Duration) (Route, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var route Route
	for part := range strings.SplitSeq(text, ",") {
		stage, err := parseStage(part, defaultLimit)
		if err != nil {
			return nil, err
		}
		route = append(route, stage)
	}
	if err := route.Validate(); err != nil {
		return nil, err
	}
	if len(route.Steps()) == 0 {
		return nil, nil
	}
	return route, nil
}

func parseStage(text string, limit time.Duration) (Stage, error) {
	parts := strings.Split(text, ":")
	stage := Stage{Name: StepName(strings.TrimSpace(parts[0]))}
	if !stage.Name.IsStep() && len(parts) == 1 {
		return stage, nil
	}
	for i, written := range parts[1:] {
		var err error
		switch written = strings.TrimSpace(written); {
		case written == continueOption:
			stage.Continue = true
		case written == noUndoOption:
			stage.NoUndo = true
		case i > 0:
			return Stage{}, fmt.Errorf("%.40q has the option %.40q, not %s or %s", stage.Name, written, continueOption, noUndoOption)
		default:
			if limit, err = time.ParseDuration(written); err != nil || limit < time.Millisecond {
				return Stage{}, fmt.Errorf("the limit of %.40q is %.40q, not a duration such as 10m or 72h", stage.Name, written)
			}
		}
	}
	stage.LimitMillis = limit.Milliseconds()
	return stage, nil
}

// Validate refuses a route that no order can take, and names the stage at fault.
func (r Route) Validate() error {
	for i, stage := range r {
		if err := stage.check(); err != nil {
			return err
		}
		if r.Index(stage.Name) != i {
			return fmt.Errorf("%q is on the route twice", stage.Name)
		}
	}
	switch {
	case r.Index(Inventory) != 0:
		return fmt.Errorf("the route must begin with inventory, not %q", r[0].Name)
	case !r.Has(Payment):
		return errors.New("the route lacks payment")
	case len(r.Steps()) > MaxSteps:
		return fmt.Errorf("%d steps are over the limit of %d", len(r.Steps()), MaxSteps)
	}
	return nil
}

func (s Stage) check() error {
	if s.Name == Inventory || s.Name == Payment {
		if s != (Stage{Name: s.Name}) {
			return fmt.Errorf("%s takes no limit: RONDO_ORDER_TIMEOUT covers it", s.Name)
		}
		return nil
	}
	if err := s.Name.Validate(); err != nil {
		return err
	}
	if s.LimitMillis < 1 || s.LimitMillis > MaxStepLimit.Milliseconds() {
		return fmt.Errorf("the limit of %q must be between 1ms and %.0fh", s.Name, MaxStepLimit.Hours())
	}
	return nil
}

// Names lists everyone on the route, in turn.
func (r Route) Names() []StepName {
	if len(r) == 0 {
		return []StepName{Inventory, Payment}
	}
	names := make([]StepName, len(r))
	for i, stage := range r {
		names[i] = stage.Name
	}
	return names
}

// Steps is Names without inventory and payment.
func (r Route) Steps() []StepName {
	return slices.DeleteFunc(r.Names(), func(name StepName) bool { return !name.IsStep() })
}

// Index returns a participant's place in Names, or -1.
func (r Route) Index(name StepName) int { return slices.Index(r.Names(), name) }

// Has reports whether a participant is on the route.
func (r Route) Has(name StepName) bool { return r.Index(name) >= 0 }

// Before lists those who must have succeeded for a participant's turn to come.
func (r Route) Before(name StepName) []StepName { return r.Names()[:max(0, r.Index(name))] }

// After returns whose turn follows a participant's. It is empty for the last, and for one that is not on the route.
func (r Route) After(name StepName) StepName {
	names := r.Names()
	if at := slices.Index(names, name); at >= 0 && at+1 < len(names) {
		return names[at+1]
	}
	return ""
}

// Undone lists who is undone, in that order, if saidNo refused or declined. It is empty if nobody did.
func (r Route) Undone(saidNo StepName) []StepName {
	names := slices.DeleteFunc(r.Names(), func(name StepName) bool { return name == saidNo || r.Stage(name).NoUndo })
	slices.Reverse(names)
	return names
}

// Stage returns a participant's. It is zero for one that is not listed.
func (r Route) Stage(name StepName) Stage {
	for _, stage := range r {
		if stage.Name == name {
			return stage
		}
	}
	return Stage{}
}

// Limit returns how long a step's turn may take. It is zero for all others.
func (r Route) Limit(name StepName) time.Duration {
	return time.Duration(r.Stage(name).LimitMillis) * time.Millisecond
}

// Extended returns the route with a step's limit raised to so many milliseconds, if it was lower.
func (r Route) Extended(name StepName, limitMillis int64) Route {
	if !r.Has(name) || limitMillis <= r.Stage(name).LimitMillis {
		return r
	}
	r = slices.Clone(r)
	r[r.Index(name)].LimitMillis = limitMillis
	return r
}

// GoesOnAfterPayment reports whether a step keeps a paid order pending.
func (r Route) GoesOnAfterPayment() bool { return len(r) > 0 && r[len(r)-1].Name != Payment }

// Limits returns the sum of the steps' limits.
func (r Route) Limits() (sum time.Duration) {
	for _, stage := range r {
		sum += r.Limit(stage.Name)
	}
	return sum
}

// String spells the route as ParseRoute reads it.
func (r Route) String() string {
	var parts []string
	for _, name := range r.Names() {
		part := string(name)
		if name.IsStep() {
			part += ":" + r.Limit(name).String()
		}
		if r.Stage(name).Continue {
			part += ":" + continueOption
		}
		if r.Stage(name).NoUndo {
			part += ":" + noUndoOption
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// RouteSetting is the variable that sets a deployment's route. The order service remembers it.
type RouteSetting struct {
	Route string `envconfig:"RONDO_ORDER_ROUTE" desc:"Who acts on a new order, in turn, as in inventory,fraud:10m,payment,dispatch:72h. A step without a limit gets RONDO_ORDER_TIMEOUT. After the limit may come :continue and :no-undo. The order service remembers it, until inventory,payment ends the steps."`
}

// RouteVariable is the name of that variable.
const RouteVariable = "RONDO_ORDER_ROUTE"

// Validate refuses a bad route.
func (s RouteSetting) Validate() error {
	if _, err := ParseRoute(s.Route, time.Minute); err != nil {
		return fmt.Errorf("%s: %w", RouteVariable, err)
	}
	return nil
}

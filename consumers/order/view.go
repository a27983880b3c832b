package order

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
)

// view is an order as the API shows it.
type view struct {
	OrderID  events.OrderID `json:"order_id"`
	Status   Status         `json:"status"`
	Reason   events.Reason  `json:"reason"`
	Awaiting Step           `json:"awaiting,omitempty"`
	Paid     bool           `json:"paid"`
	// Short and Decline say why inventory or payment turned it down.
	Short   []events.Shortage `json:"short,omitempty"`
	Decline events.Decline    `json:"decline,omitempty"`
	// Step is the one that refused or timed out, and Turn whose success a pending order awaits.
	Step    events.StepName `json:"step,omitempty"`
	Cause   string          `json:"cause,omitempty"`
	Route   events.Route    `json:"route,omitempty"`
	Turn    events.StepName `json:"turn,omitempty"`
	TurnDue time.Time       `json:"turn_due,omitzero"`
	Results events.Results  `json:"results,omitempty"`
	// Unchecked names the steps that it went on without.
	Unchecked []events.StepName `json:"unchecked,omitempty"`
	// Answer is the fate of the request's answer for a step.
	Answer events.Fate `json:"answer,omitempty"`

	CustomerID    events.CustomerID   `json:"customer_id"`
	Currency      events.Currency     `json:"currency"`
	Total         events.Decimal      `json:"total"`
	Lines         []events.Line       `json:"lines,omitempty"`
	Adjustments   []events.Adjustment `json:"adjustments,omitempty"`
	Metadata      json.RawMessage     `json:"metadata,omitempty"`
	Card          *events.Card        `json:"card,omitempty"`
	Locations     []events.Location   `json:"locations,omitempty"`
	OnlyLocations bool                `json:"only_locations,omitempty"`
	Allocation    events.Allocation   `json:"allocation,omitempty"`
	Returns       []returnView        `json:"returns,omitempty"`
	Archived      bool                `json:"archived,omitempty"`
	PlacedAt      time.Time           `json:"placed_at"`
	UpdatedAt     time.Time           `json:"updated_at"`
	History       []Change            `json:"history,omitempty"`
	// IgnoredFields names what the request had, and no answer has.
	IgnoredFields []string `json:"ignored_fields,omitempty"`
}

type returnView struct {
	Reference  events.Reference  `json:"reference"`
	Status     ReturnStatus      `json:"status"`
	Lines      []events.Item     `json:"lines,omitempty"`
	Restock    bool              `json:"restock"`
	Location   events.Location   `json:"location,omitempty"`
	Refund     events.Decimal    `json:"refund"`
	Tax        events.Decimal    `json:"tax,omitempty"`
	Shipping   events.Decimal    `json:"shipping,omitempty"`
	Refusal    string            `json:"refusal,omitempty"`
	Resolution events.Resolution `json:"resolution,omitzero"`
}

func (r *row) view(history []Change) view {
	o := r.Content
	v := view{
		OrderID: o.OrderID, Status: r.Status, Reason: r.Reason, Awaiting: r.Awaiting, Paid: r.Paid(),
		Step: r.CausedBy, Cause: r.Cause, Route: r.Route, Turn: r.Turn(), Results: r.Results, Unchecked: r.Unchecked,
		CustomerID: o.CustomerID, Currency: o.Currency, Total: r.Total.Decimal(),
		Lines: o.Lines, Adjustments: o.Adjustments, Metadata: o.Metadata, Card: o.Card,
		Locations: o.Locations, OnlyLocations: o.OnlyLocations, Allocation: r.Allocation,
		Archived: o.Lines == nil && r.Digest != uuid.Nil,
		PlacedAt: r.placedAt.UTC(), UpdatedAt: r.updatedAt.UTC(), History: history,
	}
	if r.failure != nil {
		v.Short, v.Decline = r.failure.Short, r.failure.Decline
		v.Cause = cmp.Or(v.Cause, r.failure.Refusal)
	}
	if r.turnDue != nil {
		v.TurnDue = r.turnDue.UTC()
	}
	for i := range history {
		history[i].At = history[i].At.UTC()
	}
	for _, back := range r.Returns {
		v.Returns = append(v.Returns, returnView{
			Reference: back.Reference, Status: back.Status, Lines: back.Lines, Restock: back.Restock, Location: back.Location,
			Refund: back.Refund.Decimal(), Refusal: back.Refusal, Resolution: back.Resolution,
			Tax: back.Tax.DecimalIfAny(), Shipping: back.Shipping.DecimalIfAny(),
		})
	}
	return v
}

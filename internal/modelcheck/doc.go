// Package modelcheck tests the production decide functions in every order of delivery.
//
// Two orders compete for the stock and for one balance. At any moment, any message on its way may
// be delivered or dead-lettered, any dead letter redriven or resolved, any message repeated under a new id,
// and either order cancelled or timed out. The inbox is taken as given: a duplicate does nothing.
// Then the first order has returns, which together ask for more than was sold.
// Or one order has a step on each side of payment, with refusals, answers and limits at any moment, an endpoint
// that gets a do late or loses its reply, and inventory and payment workers that know nothing of routes.
// A step may have the options continue and no-undo, and its limit may be extended.
// States that have the same futures are merged, which lets every run cover the whole space.
package modelcheck

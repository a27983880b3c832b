package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// The step's limit outlasts any run of faults, since an undo that fails past it is a dead letter.
const (
	stepName = "fraud"
	route    = "inventory," + stepName + ":3m,payment"
)

// serveStep returns the workers' variables.
func (o *outside) serveStep(reliable bool) []string {
	fault := o.stepFault
	if reliable {
		fault = nil
	}
	o.step = endpoint.Start(screen, fault)
	return []string{
		"RONDO_ORDER_ROUTE=" + route,
		"RONDO_STEP_NAME=" + stepName, "RONDO_STEP_URL=" + o.step.URL, "RONDO_STEP_SECRET=" + endpoint.Secret,
	}
}

// vetoed chooses one order in twenty.
func vetoed(order string) bool { return crc32.ChecksumIEEE([]byte(order))%20 == 0 }

func screen(request endpoint.Request) endpoint.Answer {
	if strings.HasPrefix(request.Order.ID, forPeople) {
		return endpoint.Answer{Status: http.StatusAccepted}
	}
	if vetoed(request.Order.ID) {
		return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "vetoed"}`}
	}
	return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
}

// A step ends its turn at most once, and never after its undo.
var stepStory = regexp.MustCompile(`^(succeeded |refused |timed_out )?(undone )?$`)

func (o *outside) stepFault(endpoint.Request) endpoint.Fault {
	switch n := rand.IntN(200); {
	case o.stepDown.Load() || n < 5:
		return endpoint.Fault{Fail: true}
	case n < 10:
		return endpoint.Fault{LoseReply: true}
	case n < 11: // it may take effect after the worker gave up on it
		return endpoint.Fault{Stall: func() { time.Sleep(rand.N(2 * callTimeout)) }}
	}
	return endpoint.Fault{}
}

// judgeStep requires, by the endpoint's own record, that each order's step is done once or not in effect.
func (a *audit) judgeStep(records map[string]endpoint.Record) {
	var sum endpoint.Record
	a.require(len(records) > 0, "orders take the route", "the endpoint was never asked")
	for id, r := range records {
		a.require(a.orders[id] != "", "none invented", "the endpoint was asked about %q", id)
		a.require(r.Done+r.Refused <= 1 && r.Undone <= 1, "a step has one id, and its undo another", "%s: %+v", id, r)
		sum.Done += r.Done
		sum.Refused += r.Refused
		sum.Undone += r.Undone
		sum.Tries += r.Tries
	}
	for id, status := range a.orders {
		r := records[id]
		if !a.routed[id] {
			a.require(r.Tries == 0 && status == "CANCELLED requested", "no order skips the step", "%s is %s: %+v", id, status, r)
			continue
		}
		if strings.HasPrefix(id, forPeople) { // a person may answer before the endpoint is asked
			a.judgeStepStory(id)
			continue
		}
		if a.confirmed(id) {
			a.require(r.Done == 1 && r.Undone == 0, "confirmed has its step done", "%s: %+v", id, r)
		} else {
			a.require(r.Done == 0 || r.Undone == 1, "cancelled has its step undone", "%s is %s: %+v", id, status, r)
		}
		a.require(status != "CANCELLED refused" || r.Refused == 1, "only a veto refuses", "%s: %+v", id, r)
		a.require(!vetoed(id) || a.topics.made[id+" captured"].IsZero(), "no vetoed order is charged", "%s", id)
		a.judgeStepStory(id)
	}
	fmt.Printf("the step: %d done, %d refused and %d undone, in %d requests\n",
		sum.Done, sum.Refused, sum.Undone, sum.Tries)
}

func (a *audit) judgeStepStory(id string) {
	story := a.topics.firsts["rondo.step.events "+id]
	a.require(stepStory.MatchString(story), "first copies in order", "the step of %s said: %s", id, story)
	refunded, undone, release := a.topics.made[id+" refunded"], a.topics.made[id+" undone"], a.topics.made[id+" release"]
	a.require(undone.IsZero() || refunded.Before(undone) && undone.Before(release), "undone in reverse",
		"%s: refunded at %s, undone at %s, release asked at %s", id, refunded, undone, release)
}

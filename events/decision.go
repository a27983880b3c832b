package events

import "fmt"

// The saga's payloads that are [Decided].

func (r Resolution) of(subject string) Decision {
	action := "settled " + subject + " outside Rondo"
	switch r.As {
	case WrittenOff:
		action = "wrote off " + subject
	case Accepted:
		action = "accepted " + subject
	case SettledOutside:
	}
	return Decision{Subject: subject, Action: action, By: r.By, Note: r.Note}
}

// After returns what to say of a resolution whose subject has ended, as another resolved or by itself.
// A recovery may have adopted this very one, which then stays taken.
func (r Resolution) After(ended Resolution) error {
	switch {
	case r.As == "":
		return ErrRepeat
	case ended.As == "":
		return Overrule("it had run by itself")
	case ended.As != r.As || ended.By != r.By:
		return Overrule(fmt.Sprintf("%s had ended it as %s", ended.By, ended.As))
	}
	return nil
}

func (r ResolvePayment) Decision() Decision { return r.Resolution.of("the refund") }
func (r ResolveStock) Decision() Decision   { return r.Resolution.of("the release") }

func (r ResolveStep) Decision() Decision {
	d := r.Resolution.of("the undo of " + string(r.Step))
	d.Judge = string(r.Step)
	return d
}

func (r RefundReturn) Decision() Decision {
	return r.Resolution.of("the refund of return " + string(r.Reference))
}

// Decision has a new subject whenever the case moves on, as it may then be closed again.
func (c CloseCase) Decision() Decision {
	d := c.Resolution.of("case " + string(c.ID))
	d.Subject = fmt.Sprint(d.Subject, " ", c.Status, " ", c.Movements)
	return d
}

func (c CancelOrder) Decision() Decision {
	return Decision{Subject: "the cancel", Action: "cancelled the order", By: c.By}
}

func (a Answer) decision(verb string) Decision {
	verdict := "refused"
	if a.Done {
		verdict = "done"
	}
	return Decision{
		Subject: "the turn of " + string(a.Step), Action: fmt.Sprintf("%s %s: %s", verb, a.Step, verdict),
		By: a.By, Note: a.Cause + string(a.Result),
	}
}

// Decision is taken once the order worker has passed the answer on. The step has the last word.
func (a AnswerStep) Decision() Decision { return a.decision("answered") }

func (a StepAnswered) Decision() Decision {
	d := a.decision("ended the turn of")
	d.Judge = string(a.Step)
	return d
}

func (e ExtendStep) Decision() Decision {
	what := fmt.Sprintf("the limit of %s to %s", e.Step, e.Limit())
	return Decision{Subject: what, Action: "extended " + what, By: e.By}
}

func (r ReturnOrder) Decision() Decision {
	return Decision{Subject: "return " + r.Identity(), Action: "asked for return " + string(r.Reference), By: r.By}
}

// Decision is nobody's for a count, which has a message for each SKU.
func (a AdjustStock) Decision() Decision {
	if a.Count {
		return Decision{}
	}
	return a.decision(a.Identity(), fmt.Sprintf("the stock by %+d", a.Quantity))
}

func (a AdjustBalance) Decision() Decision {
	return a.decision(a.Identity(), "the balance by "+a.Money().String())
}

func (c Correction) decision(identity, what string) Decision {
	return Decision{Subject: "correction " + identity, Action: "asked to correct " + what, By: c.By, Note: c.Reason}
}

// Decision is nobody's: the event only tells of one.
func (StockAdjusted) Decision() Decision { return Decision{} }

// Decision is nobody's: the event only tells of one.
func (BalanceAdjusted) Decision() Decision { return Decision{} }

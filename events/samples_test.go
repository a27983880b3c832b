package events

import (
	"encoding/json"
	"time"
)

// samples returns a message of each type. They are recorded in testdata, so add to them and change none.
func samples() []Payload {
	id, items, total := ForOrder{"A-1"}, []Item{{"mug", 2}}, Money{1930, "GBP"}
	saved, deadline := &Card{Customer: "cus_1", PaymentMethod: "pm_1"}, time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	order := Order{"A-1", "c-17", "GBP", []Line{{SKU: "mug", Quantity: 2, UnitPrice: "7.65"}}, []Adjustment{{Kind: "shipping", Amount: "5"}, {Kind: "discount", Amount: "-1"}}, json.RawMessage(`{"gift":true}`), saved, nil, false}
	longer := Extension{ForStep{id, "dispatch"}, 7_200_000, "ann"}
	resolution := Resolution{WrittenOff, "ann", "lost in the post"}
	undo, resolve, charge := Compensation{ForOrder: id, Reason: TimedOut, Total: total, Units: 2}, Resolve{id, resolution}, Charge{id, "c-17", total}
	back := Return{ForOrder: id, Reference: "R-1", Lines: []Item{{"mug", 1}}, Amount: "7", Restock: true}
	credit := Credit{Return: back, CustomerID: "c-17", Refund: Money{700, "GBP"}, Resolution: resolution}
	delivery, funds, correction := Delivery{"D-1", "mug", 10, ""}, Funds{"F-1", "c-17", "JPY", "5000"}, Correction{"C-1", "stocktake", "ann"}
	count, adjust := AdjustStock{correction, "mug", 8, true, "", time.Time{}}, AdjustBalance{correction, "c-17", "KWD", "-1.234"}
	fraud, score := ForStep{id, "fraud"}, json.RawMessage(`{"score":3}`)
	answer := Answer{ForStep: fraud, Done: true, Result: score, By: "ann"}
	move := TransferStock{"T-1", "mug", 3, "default", "leeds", "rebalancing", "ann"}
	erasure := Erasure{"c-17", "erased-0123456789abcdef0123456789abcdef", []OrderID{"A-1"}, []Reference{"F-1"}, deadline}
	end := CaseEnd{id, "dp_1", "lost", 0, Resolution{Accepted, "ann", "no proof of delivery"}}
	return []Payload{
		PlaceOrder{order}, CancelOrder{id, ""}, ReturnOrder{back, ""},
		OrderPlaced{Order: order, Deadline: deadline}, OrderConfirmed{Order: order, Paid: total},
		OrderCancelled{ForOrder: id, Reason: OutOfStock, CustomerID: "c-17", Total: total},
		ReturnRefused{back, "only GBP 1.00 is left to refund"}, OrderReturned{credit},
		EraseCustomer{erasure}, EraseAccounts{erasure}, CustomerErased{erasure},

		ReceiveStock{delivery}, count, ReleaseStock{undo}, ResolveStock{resolve},
		StockReceived{delivery}, StockAdjusted{count, -2, ""}, StockReserved{id, items, "c-17", total, &Card{PaymentIntent: "pi_1"}, deadline, "", nil, Breakdown{}},
		StockRejected{id, []Shortage{{"mug", 2, 1}}, ""}, StockReleased{id, resolution}, ReleaseFailed{id},
		move, StockTransferred{move, "only 2 are available at default"},
		SetLocation{"L-1", "leeds", true, new(int64(20)), new(false), "ann"}, LocationSet{"L-1", "leeds", 20, false, "ann"},

		Deposit{funds}, adjust, RefundPayment{undo, "c-17", saved}, ResolvePayment{resolve}, RefundReturn{credit},
		Deposited{funds}, BalanceAdjusted{adjust, "it would leave KWD -1.000"}, PaymentCaptured{charge, Money{30, "GBP"}, "pi_1", "", nil},
		PaymentDeclined{charge, InsufficientFunds}, PaymentRefunded{id, total, resolution, "c-17", "pi_1", ""}, RefundFailed{id}, ReturnRefunded{credit},
		CloseCase{end}, CaseUpdated{CardCase{id, "dp_1", Dispute, "lost", total, "fraudulent", false, 0, Money{}}}, CaseClosed{end},

		AnswerStep{answer}, StepAnswered{answer}, UndoStep{undo, "fraud", 600_000}, ResolveStep{resolve, "fraud"},
		StepSucceeded{fraud, score, &Bill{"c-17", total, saved, deadline, order.Breakdown()}, Allocation{{"leeds", items}}, time.Time{}}, StepRefused{fraud, "stolen card"},
		StepTimedOut{ForStep: fraud}, StepUndone{fraud, resolution}, UndoFailed{fraud},
		OrderPaid{charge}, ExtendStep{longer}, StepExtended{longer, deadline}, StepSkipped{StepSucceeded{ForStep: fraud, Deadline: deadline}},
	}
}

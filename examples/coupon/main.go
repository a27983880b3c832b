// Coupon is a step in Go. It takes one use of the coupon that an order's metadata
// names, as in {"coupon": "WELCOME"}, and gives that back if the order is cancelled.
package main

import (
	"context"
	"embed"
	"encoding/json"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
)

//go:embed migrations
var migrations embed.FS

var coupon = step.InGo(step.Work{Name: "coupon", Migrations: migrations, Do: redeem, Undo: giveBack})

func main() { consumers.Main(coupon) }

func codeOf(turn step.Turn) string {
	var metadata struct{ Coupon string }
	_ = json.Unmarshal(turn.Order.Metadata, &metadata) // an order may have none
	return metadata.Coupon
}

func redeem(ctx context.Context, tx *consumers.Tx, turn step.Turn) (step.Outcome, error) {
	code := codeOf(turn)
	if code == "" {
		return step.Succeed(nil)
	}
	taken, err := tx.Exec(ctx, `UPDATE coupons SET uses_left = uses_left - 1 WHERE code = $1 AND uses_left > 0`, code)
	if err != nil {
		return step.Outcome{}, err
	}
	if taken.RowsAffected() == 0 {
		return step.Refuse("the coupon " + code + " is unknown or used up"), nil
	}
	return step.Succeed(map[string]string{"code": code})
}

func giveBack(ctx context.Context, tx *consumers.Tx, turn step.Turn) error {
	_, err := tx.Exec(ctx, `UPDATE coupons SET uses_left = uses_left + 1 WHERE code = $1`, codeOf(turn))
	return err
}

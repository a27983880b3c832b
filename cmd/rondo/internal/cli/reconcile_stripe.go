package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/payment/stripe"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// stripeFlags are those of `reconcile --stripe`.
type stripeFlags struct {
	wanted      bool
	dates       dates
	ratePercent int
}

func (s *stripeFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.wanted, "stripe", false,
		"also compare card payments, refunds and disputes with Stripe's, by RONDO_STRIPE_KEY, for all time or a period")
	cmd.Flags().IntVar(&s.ratePercent, "stripe-rate", 20, "percent of Stripe's rate limits to use, beside the workers' share")
	s.dates.flags(cmd)
}

// comparison returns nil without --stripe.
func (s stripeFlags) comparison(t *toolbox.Tools, what reconcile.Reconciliation) (*reconcile.StripeComparison, error) {
	hasPeriod := s.dates.from+s.dates.to+s.dates.month != ""
	switch {
	case hasPeriod && (!s.wanted || what.Order != ""):
		return nil, admin.Usagef("a period goes with --stripe, and not with --order")
	case s.ratePercent < 1:
		return nil, admin.Usagef("--stripe-rate must be at least 1")
	case !s.wanted:
		return nil, nil
	}
	period, err := s.dates.period()
	if err != nil {
		return nil, err
	}
	var settings payment.Settings
	if err := config.Fill(&settings); err != nil {
		return nil, badSettings(err)
	}
	settings.StripeRatePercent = s.ratePercent
	records, err := stripe.NewRecords(&settings.Config)
	if err != nil {
		return nil, badSettings(err)
	}
	return &reconcile.StripeComparison{
		Tools: t.Tools, Stripe: records, Reconciliation: what, From: period.From, Before: period.Before,
	}, nil
}

func (r reconciling) checkStripe(ctx context.Context, result *reconciled, found func(reconcile.Finding) error) error {
	if r.withStripe == nil {
		return nil
	}
	compared, err := r.withStripe.Run(ctx, found)
	result.atStripe = &compared
	return err
}

// sayUncompared says what a comparison with Stripe left out.
func sayUncompared(sayf func(format string, args ...any), compared reconcile.StripeCompared) {
	if compared.Foreign > 0 {
		sayf("Not taken by this deployment, and so compared with nothing: %s at Stripe.", text.Count(compared.Foreign, "payment"))
	}
	if compared.Skipped > 0 {
		sayf("Not compared with Stripe, as their money is on its way or their card is erased: %s.", text.Count(compared.Skipped, "order"))
	}
}

package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// redriving is the flags of `dlq redrive`.
type redriving struct {
	choosing
	how                dlq.RedriveOptions
	selection, payload string
	stop, asJSON       bool
	out                io.Writer
}

func (a *app) dlqRedrive() *cobra.Command {
	var r redriving
	cmd := a.command("redrive [ID...]", "Have the consumer that failed handle dead letters again",
		func(ctx context.Context, t *toolbox.Tools, ids []string) error { return r.run(ctx, a, t, ids) })
	describe(cmd, "Letters given by id are redriven at once. Filters give a preview and a --selection, "+
		"which redrives exactly those letters, once however often it is run.")
	flags := cmd.Flags()
	flags.StringVar(&r.selection, "selection", "", "redrive the letters of an earlier preview")
	flags.Float64Var(&r.how.Rate, "rate", 0, "most letters a second")
	flags.IntVar(&r.how.Canary, "canary", 0, "try so many first, and stop if any of them fails again")
	flags.StringVar(&r.payload, "payload", "",
		"a file of corrected data or a whole CloudEvent in JSON, or of a raw record's bytes; the original is kept")
	flags.StringVar(&r.how.Patch, "patch", "", "a jq program that corrects each payload, such as '.currency = \"GBP\"'; the originals are kept")
	flags.StringVar((*string)(&r.how.ToTopic), "to-topic", "", "send a watched topic's letters to this one, whatever their headers say")
	flags.BoolVar(&r.how.Insist, "insist", false, "also redrive the letters whose keys have had later records or calls")
	flags.BoolVar(&r.how.Wait, "wait", false, "return when each letter is resolved or has failed again")
	flags.BoolVar(&r.stop, "stop", false, "withdraw redrives that were asked for and not yet made")
	flags.BoolVar(&r.asJSON, "json", false, "print the result as one JSON object")
	return r.flags(cmd)
}

func (r *redriving) validate(ids []string) error {
	const slowestRate = 0.001
	switch {
	case r.how.Canary < 0, r.how.Rate != 0 && r.how.Rate < slowestRate:
		return admin.Usagef("--canary cannot be negative, nor --rate below 0.001")
	case r.payload != "" && (len(ids) != 1 || r.how.Patch != ""):
		return admin.Usagef("--payload corrects one letter, given by its id, and takes no --patch")
	case r.selection != "" && (len(ids) > 0 || r.filtered()):
		return admin.Usagef("--selection takes no ids or filters")
	}
	return nil
}

func (r *redriving) run(ctx context.Context, a *app, t *toolbox.Tools, ids []string) error {
	if err := r.validate(ids); err != nil {
		return err
	}
	if r.asJSON { // the object is then all that is printed
		r.out, a.Out = a.Out, a.Err
		defer func() { a.Out = r.out }()
	}
	stop := letterChange{done: "Stopped the redrive of", apply: t.Redrives.Stop}
	if r.selection != "" {
		picks, err := t.Selections.Load(ctx, r.selection)
		switch { // one database that is down must not hold up the others, nor keep them going
		case len(picks) == 0:
			return err
		case r.stop:
			return errors.Join(stop.on(ctx, a, picks), err, r.printJSON(a.figures))
		}
		return errors.Join(r.start(ctx, a, t.Redrives, picks), err)
	}
	if r.stop {
		return errors.Join(r.change(ctx, a, t, ids, stop), r.printJSON(a.figures))
	}
	chosen, err := r.choose(ctx, a, t, ids)
	if err != nil {
		return err
	} else if len(chosen) == 0 {
		return r.printJSON(a.figures)
	}
	if overtaken := r.nameOvertaken(a, chosen); overtaken > 0 && len(ids) > 0 {
		return errors.New("nothing was redriven")
	}
	if r.onlyPreviews() {
		return r.previewRedrive(ctx, a, t, dlq.Picks(chosen))
	}
	if r.payload != "" {
		if r.how.Payload, err = r.correction(ctx, a, t.Letters, chosen[0]); err != nil {
			return err
		}
	}
	return r.start(ctx, a, t.Redrives, dlq.Picks(chosen))
}

func (r *redriving) printJSON(result any) error {
	if !r.asJSON {
		return nil
	}
	return writeJSON(r.out, result)
}

func (r *redriving) previewRedrive(ctx context.Context, a *app, t *toolbox.Tools, picks []deadletter.Pick) error {
	outlook, err := t.Redrives.Foresee(ctx, picks, r.how.Amendment)
	if err != nil {
		return err
	}
	for _, change := range outlook.Examples {
		a.sayf("\n%s", change.Letter)
		lines := text.Diff(change.Before, change.After, 1)
		for _, line := range lines[:min(len(lines), 40)] {
			a.sayf("%s %s", line.Mark, text.Safe(line.Text, 200))
		}
	}
	for _, sentence := range outlook.Sentences() {
		a.sayf("%s", sentence)
	}
	selection, err := t.Selections.Save(ctx, picks)
	if err != nil {
		return err
	}
	command := "rondo dlq redrive --selection " + selection
	if r.how.Patch != "" {
		command += " --patch " + admin.ShellWord(r.how.Patch)
	}
	if r.how.ToTopic != "" {
		command += " --to-topic " + admin.ShellWord(r.how.ToTopic)
	}
	if r.how.Insist {
		command += " --insist"
	}
	a.sayf("Nothing was redriven. To redrive exactly these, run: %s --wait", command)
	a.note("selection", selection)
	a.note("outlook", outlook)
	return r.printJSON(a.figures)
}

func (r *redriving) correction(ctx context.Context, a *app, from dlq.Letters, letter deadletter.Summary) ([]byte, error) {
	if letter.RedriveAt != nil {
		return nil, errors.New("a redrive of this letter is already asked for; withdraw it first with --stop")
	}
	detail, err := from.Detail(ctx, letter)
	if err != nil {
		return nil, err
	}
	decoder := unicode.BOMOverride(transform.Nop)
	if detail.Payload.Verbatim {
		decoder = transform.Nop
	}
	value, err := a.readMessage(r.payload, decoder)
	if err == nil {
		_, err = detail.Payload.With(value)
	}
	return value, err
}

// nameOvertaken names the letters that the workers will leave out, and counts them.
func (r *redriving) nameOvertaken(a *app, chosen []deadletter.Summary) (count int) {
	for _, l := range chosen {
		if l.Overtaken == 0 || r.how.Insist || l.Status != deadletter.Pending {
			continue
		}
		if count++; count <= mostShown {
			a.notef("%s is left out, as %s of %s went ahead of it.", l.ID, text.Count(l.Overtaken, "later message"), l.Key)
		}
	}
	if count > 0 {
		a.notef("To put %s after newer ones all the same, add --insist.", text.Count(count, "letter"))
	}
	return count
}

func (r *redriving) start(ctx context.Context, a *app, redrives dlq.Redrives, picks []deadletter.Pick) error {
	result, err := redrives.Start(ctx, picks, r.how)
	if _, misused := errors.AsType[admin.UsageError](err); misused && result.Requested == 0 {
		return err
	} else if r.asJSON {
		err = errors.Join(err, r.printJSON(result))
	} else {
		a.sayRedriven(result)
	}
	if err == nil && result.FailedAgain+result.NotTried+result.LeftOut.Count > 0 {
		return errReported
	}
	return err
}

func (a *app) sayRedriven(r dlq.Redriven) {
	a.sayf("Redrive: %d requested, %d resolved, %d failed again, %d skipped.",
		r.Requested, r.Resolved-r.SentBack, r.FailedAgain, r.Skipped)
	if r.SentBack > 0 {
		a.sayf("Sent back %s. Whether that worked is for their consumers to show; one that fails again is a new letter.", text.Count(r.SentBack, "record"))
	}
	if r.LeftOut.Count > 0 {
		a.sayf("%s", r.LeftOut.Say("had to be left out"))
	}
	left := text.Count(r.NotTried, "dead letter")
	switch {
	case r.Stopped:
		a.sayf("Someone stopped it, which left %s alone.", left)
	case r.FailedBefore > 0 && r.NotTried > 0:
		a.sayf("%s had already failed, which left %s alone. Once the cause is mended, preview the letters anew.",
			text.Count(r.FailedBefore, "canary"), left)
	case r.NotTried > 0:
		a.sayf("Stopped after the first tries, and left %s alone.", left)
	}
	switch {
	case r.FailedAgain > 0:
		a.notef("`rondo dlq list` shows why.")
	case r.Requested > 0 && r.Resolved == 0 && !r.Stopped:
		a.notef("The workers carry it out; `rondo dlq list` shows what is left.")
	}
}

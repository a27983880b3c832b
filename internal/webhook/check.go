package webhook

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Duty is something that an endpoint must do. Try says what it saw.
type Duty struct {
	Name string
	Try  func(context.Context) (saw string, _ error)
}

// CheckDuties tries each, and writes a line about it.
func CheckDuties(ctx context.Context, out io.Writer, duties ...Duty) error {
	failed := 0
	for _, duty := range duties {
		timed, cancel := context.WithTimeout(ctx, time.Minute)
		saw, err := duty.Try(timed)
		cancel()
		if err != nil {
			failed++
			fmt.Fprintf(out, "FAIL  %s: %v\n", duty.Name, err)
		} else {
			fmt.Fprintf(out, "ok    %s: %s\n", duty.Name, saw)
		}
	}
	if failed > 0 {
		return fmt.Errorf("the endpoint failed %d of %d checks", failed, len(duties))
	}
	return nil
}

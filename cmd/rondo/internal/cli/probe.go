package cli

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/config"
)

// probe reads no settings, so that it tells only of the worker that it asks.
func (a *app) probe() *cobra.Command {
	cmd := &cobra.Command{Use: "probe URL", Short: "Ask a worker's /healthz or /readyz; exits 1 unless it answers 200"}
	describe(cmd, "It is for a container's health check, as the image has no shell and no curl.")
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.began = true
		request, err := http.NewRequestWithContext(cmd.Context(), http.MethodGet, args[0], nil)
		if err != nil || !config.IsWebURL(args[0]) {
			return admin.Usagef("give a URL such as http://127.0.0.1:8080/readyz")
		}
		response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		said, _ := io.ReadAll(io.LimitReader(response.Body, 16<<10)) // the status decides
		for line := range strings.Lines(string(said)) {
			a.sayf("%s", strings.TrimSpace(line))
		}
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("it answered %d", response.StatusCode)
		}
		return nil
	}
	return cmd
}

package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// export sends the letters that match with their payloads, as JSON Lines or CSV.
func (c *console) export(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), slowLimit)
	defer cancel()
	filter, _, err := searchLetters(ctx, c.tools, r.Form)
	var all []deadletter.Summary
	if err == nil {
		all, err = c.tools.Letters.List(ctx, filter, deadletter.ByAge, 0)
	}
	if err != nil {
		c.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Disposition", `attachment; filename="dead-`+path.Base(r.URL.Path)+`"`)
	if path.Ext(r.URL.Path) == ".csv" {
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		sheet := text.NewSheet(w, []string{"id", "created_at", "consumer", "status", "type", "key", "owner", "last_error", "payload"})
		err = errors.Join(c.tools.Letters.Export(ctx, all, func(e dlq.Exported) error {
			return sheet.Write([]string{
				e.ID.String(), text.Stamp(e.CreatedAt), e.Consumer, e.State(), string(e.Type), e.Key, e.Owner, e.LastError, string(e.Payload.Searched()),
			})
		}), sheet.Flush())
	} else {
		w.Header().Set("Content-Type", "application/jsonl")
		err = c.tools.Letters.Export(ctx, all, func(e dlq.Exported) error { return json.NewEncoder(w).Encode(e) })
	}
	if err != nil {
		panic(http.ErrAbortHandler) // so that a part does not pass for the whole
	}
}

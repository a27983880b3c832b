package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rondo/rondo/internal/text"
)

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// meter draws a bar on a terminal, and elsewhere logs a line every few seconds.
type meter struct {
	out    io.Writer
	label  string
	bar    *progressbar.ProgressBar
	logged time.Time
}

func (p *meter) show(label string, done, total int64) {
	if !isTerminal(p.out) {
		p.log(label, done, total)
		return
	}
	if label != p.label || done >= total {
		p.clear()
	}
	if done >= total {
		return
	}
	if p.bar == nil {
		p.label = label
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(label), progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(100*time.Millisecond))
	}
	_ = p.bar.Set64(done) // only decoration
}

func (p *meter) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

func (p *meter) log(label string, done, total int64) {
	const every = 5 * time.Second
	if label != p.label {
		p.label, p.logged = label, time.Now()
	} else if done < total && time.Since(p.logged) >= every {
		p.logged = time.Now()
		fmt.Fprintf(p.out, "%s %s: %s of %s\n", text.Stamp(p.logged), label, text.Number(done), text.Number(total))
	}
}

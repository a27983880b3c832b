package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progress draws a bar on a terminal, and nothing elsewhere.
type progress struct {
	out   io.Writer
	label string
	bar   *progressbar.ProgressBar
}

func (p *progress) show(label string, done, total int64) {
	if !isTerminal(p.out) {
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

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

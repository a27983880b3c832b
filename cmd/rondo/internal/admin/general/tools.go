// Package general gathers the tools that work on any consumer, with or without the shop.
package general

import (
	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
)

// Tools holds one tool for each job, on shared connections.
type Tools struct {
	*admin.Deployment
	Monitor     monitor.Monitor
	Tracer      monitor.Tracer
	Letters     dlq.Letters
	Selections  dlq.Selections
	Redrives    dlq.Redrives
	Replays     replay.Replays
	Offsets     replay.Offsets
	Switches    maintain.Switches
	Sender      admin.Sender
	Erasures    maintain.Erasures
	Mover       maintain.Mover
	Checks      monitor.Checks
	Externals   maintain.Externals
	Retirements maintain.Retirements
	Audit       admin.Audit
	Decisions   admin.Decisions
}

// Open returns tools that connect when they are first used. Close them afterwards.
func Open(cfg admin.Config) *Tools {
	d := admin.NewDeployment(cfg)
	return &Tools{
		Deployment:  d,
		Monitor:     monitor.Monitor{Deployment: d},
		Tracer:      monitor.Tracer{Deployment: d},
		Letters:     dlq.Letters{Deployment: d},
		Selections:  dlq.Selections{Deployment: d},
		Redrives:    dlq.Redrives{Deployment: d},
		Replays:     replay.Replays{Deployment: d},
		Offsets:     replay.Offsets{Deployment: d},
		Switches:    maintain.Switches{Deployment: d},
		Sender:      admin.Sender{Deployment: d},
		Erasures:    maintain.Erasures{Deployment: d},
		Mover:       maintain.Mover{Deployment: d},
		Checks:      monitor.Checks{Deployment: d},
		Externals:   maintain.Externals{Deployment: d},
		Retirements: maintain.Retirements{Deployment: d},
		Audit:       admin.Audit{Deployment: d},
		Decisions:   admin.Decisions{Deployment: d},
	}
}

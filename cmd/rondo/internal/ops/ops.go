// Package ops forwards two names to the packages admin and shop, for the scenarios that use them.
package ops

import (
	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
)

// DeadLettered is admin.DeadLettered.
const DeadLettered = admin.DeadLettered

// Participants is shop.Participants.
func Participants() []string { return shop.Participants() }

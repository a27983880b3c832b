package main

import (
	"fmt"

	"github.com/rondo/rondo/internal/lab/rig/webhook"
)

// judgeNotices requires each outcome to be told under one id of its own, and nothing else to be, even in a request that failed.
func judgeNotices(v *verdict, received []webhook.Notice, due map[string]bool) {
	first, ids, taken, repeats := map[string]webhook.Notice{}, map[string]string{}, map[string]bool{}, 0
	for _, n := range received {
		v.require(due[n.About] && n.Signed, "no false notice", "%q, signed: %t", n.About, n.Signed)
		earlier, again := first[n.About]
		v.require(!again || earlier.ID == n.ID && earlier.Body == n.Body, "a notice sent again is the same", "%s", n.About)
		v.require(again || ids[n.ID] == "", "a notice has its own id", "%s and %s", n.About, ids[n.ID])
		if first[n.About], ids[n.ID] = n, n.About; n.Taken && taken[n.About] {
			repeats++
		}
		taken[n.About] = taken[n.About] || n.Taken
	}
	for about := range due {
		v.require(taken[about], "no notice lost", "%s", about)
	}
	fmt.Printf("%d notices in %d requests; %d were taken again under the same id\n", len(due), len(received), repeats)
}

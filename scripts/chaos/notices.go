package main

import (
	"fmt"

	"github.com/rondo/rondo/internal/testkit/webhook"
)

// judgeNotices requires each outcome to be told under one id of its own, and nothing else to be told,
// even in a request that failed.
func judgeNotices(v *verdict, received []webhook.Notice, due map[string]bool) {
	latest := map[string]webhook.Notice{} // by what it is about
	owners := map[string]string{}         // what each id is about
	taken := map[string]bool{}
	repeats := 0
	for _, n := range received {
		v.require(due[n.About] && n.Signed, "no false notice", "%q, signed: %t", n.About, n.Signed)
		if earlier, again := latest[n.About]; again {
			v.require(earlier.ID == n.ID && earlier.Body == n.Body, "a notice sent again is the same", "%s", n.About)
		} else {
			v.require(owners[n.ID] == "", "a notice has its own id", "%s and %s", n.About, owners[n.ID])
		}
		latest[n.About] = n
		owners[n.ID] = n.About
		if n.Taken && taken[n.About] {
			repeats++
		}
		taken[n.About] = taken[n.About] || n.Taken
	}
	for about := range due {
		v.require(taken[about], "no notice lost", "%s", about)
	}
	fmt.Printf("%d notices in %d requests; %d were taken again under the same id\n",
		len(due), len(received), repeats)
}

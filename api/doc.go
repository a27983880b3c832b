// Package api has only tests. They hold today's code to the records of each release, which are in the folder releases.
// docs/compatibility.md says what is promised, and how to record a release.
package api

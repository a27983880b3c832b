// Package migrate has only tests. They hold today's code to the records of each release, in testdata/releases.
// docs/compatibility.md says what is promised, and how to record a release.
package migrate

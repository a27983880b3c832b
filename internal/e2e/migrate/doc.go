// Package migrate has only tests. They hold today's code to the records of each release, in testdata/releases.
// docs/operating/upgrading.md says what is promised. If a check fails, fix the code: a record is never edited.
//
//   - commands.txt and variables.txt: --help still lists them, unless the changelog has them under "Removed".
//   - messages.jsonl: a message of each type reads the same, and has the same id.
//   - migrations.txt: each migration has the same checksum.
//   - database.sql and cluster.json: today's binaries open this shop, which was stopped with work in every queue.
//   - outcome.txt: that work ends as it did under the release.
//   - fields.txt, routes.txt and metrics.txt: what the release answered about that shop is still answered.
//
// With the git history, this also builds the latest release and upgrades it under traffic:
//
//	go test -tags release ./internal/e2e/migrate
//
// To record a release, tag it, run this, and commit the new folder:
//
//	go test -tags record ./internal/e2e/migrate -run TestRecord -commit v1.1.0
//
// It records only what the tests ask about. So a new route or --json needs a question in survey_test.go,
// and a new queue needs work left in it by busy_test.go.
package migrate

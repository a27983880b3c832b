version: "2"
run:
  build-tags: [deploy, browser]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rondo/rondo]
issues:
  max-same-issues: 0
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, exhaustive, forcetypeassert, misspell, nilerr, noctx, nolintlint, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [bodyclose, forcetypeassert]}
      # The peers use their own libraries, as their users would.
      - {path: (^|/)peers/, linters: [depguard]}
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    # Imports point one way: cmd, participants, consumers, inbox and outbox, events.
    depguard:
      rules:
        kafka-go:
          files: ["$all", "!**/internal/kafka/*"]
          deny:
            - {pkg: github.com/segmentio/kafka-go, desc: only internal/kafka knows the library's hazards}
        events:
          files: ["**/events/*.go", "!$test"]
          deny:
            - {pkg: github.com/rondo/rondo, desc: events is the bottom layer}
            - {pkg: github.com/jackc/pgx, desc: events does no I/O}
            - {pkg: net, desc: events does no I/O}
            - {pkg: os, desc: events does no I/O}
        inbox-and-outbox:
          files: ["**/inbox/*.go", "**/outbox/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/rondo/rondo/events, github.com/rondo/rondo/internal/pg, github.com/rondo/rondo/internal/text]
          deny:
            - {pkg: github.com/rondo/rondo, desc: inbox and outbox are siblings that speak only SQL}
        runtime-and-participants:
          files: ["**/consumers/**", "!$test", "!**/consumertest/*"]
          deny:
            - {pkg: github.com/rondo/rondo/consumers/, desc: neither the runtime nor a participant imports a participant}
            - {pkg: github.com/rondo/rondo/cmd/rondo/internal/ops, desc: only the operator tools read across services}
            - {pkg: github.com/rondo/rondo/cmd/rondo/internal/cli, desc: workers link no operator code}
            - {pkg: github.com/rondo/rondo/internal/lab/stack, desc: workers link no embedded stack}
        pure-decisions:
          files: ["**/consumers/*/decide.go", "**/consumers/*/adopt.go", "**/consumers/*/returns.go", "**/consumers/*/movement.go", "**/consumers/*/card.go"]
          list-mode: strict
          allow: [fmt, maps, slices, time, github.com/google/uuid, github.com/rondo/rondo/events]
        independent-judge:
          files: ["**/scripts/chaos/*.go"]
          list-mode: lax
          allow: [github.com/rondo/rondo/internal/lab/rig, github.com/rondo/rondo/internal/lab/stack]
          deny:
            - {pkg: github.com/rondo/rondo, desc: the drill shares no logic with what it judges}

version: "2"
run:
  build-tags: [browser, deploy, long, record, release]
formatters:
  enable: [gofmt, goimports]
  settings:
    staticcheck:
      dot-import-whitelist: [github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig] # the scenarios' own vocabulary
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
      - {path: _test\.go|scenarios/rig/, linters: [bodyclose, forcetypeassert]}
      # The peers use their own libraries, as their users would.
      - {path: (^|/)peers/, linters: [depguard]}
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    # Imports point one way: the operator's program, participants, consumers, the engine, inbox and outbox, the tables, events.
    depguard:
      rules:
        kafka-go:
          files: ["$all", "!**/internal/kafka/**"]
          deny:
            - {pkg: github.com/segmentio/kafka-go, desc: only internal/kafka knows the library's hazards}
        events:
          files: ["**/events/*.go", "!$test"]
          deny:
            - {pkg: github.com/rondo/rondo, desc: events is the bottom layer}
            - {pkg: github.com/jackc/pgx, desc: events does no I/O}
            - {pkg: net, desc: events does no I/O}
            - {pkg: os, desc: events does no I/O}
        foundations:
          files: ["**/internal/config/*.go", "**/internal/kafka/**", "**/internal/pg/*.go", "**/internal/text/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/rondo/rondo/events, github.com/rondo/rondo/internal/config, github.com/rondo/rondo/internal/kafka/, github.com/rondo/rondo/internal/text]
          deny:
            - {pkg: github.com/rondo/rondo, desc: "the foundations know nothing of tables, consumers or tools"}
        tables:
          files: ["**/internal/store/**", "**/inbox/**", "**/outbox/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/rondo/rondo/events
            - github.com/rondo/rondo/inbox$
            - github.com/rondo/rondo/outbox$
            - github.com/rondo/rondo/internal/kafka
            - github.com/rondo/rondo/internal/pg
            - github.com/rondo/rondo/internal/store/
            - github.com/rondo/rondo/internal/text
          deny:
            - {pkg: github.com/rondo/rondo, desc: a table's owner knows nothing of those who use it}
        relay:
          files: ["**/outbox/relay/*.go", "**/internal/marker/*.go", "!$test"]
          deny:
            - {pkg: github.com/rondo/rondo/consumers, desc: the relay knows the outbox and no consumer}
        engine:
          files: ["**/consumers/internal/**", "!$test"]
          list-mode: lax
          allow: [github.com/rondo/rondo/consumers/internal/]
          deny:
            - {pkg: github.com/rondo/rondo/consumers, desc: the engine knows neither the public API that wraps it nor a participant}
        runtime:
          files: ["**/consumers/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/rondo/rondo/consumers/internal/]
          deny:
            - {pkg: github.com/rondo/rondo/consumers/, desc: the runtime knows no participant}
        participants:
          files: ["**/consumers/*/*.go", "**/consumers/payment/**", "!**/consumers/internal/**", "!**/consumertest/*", "!$test"]
          list-mode: lax
          allow:
            - github.com/rondo/rondo/consumers$
            - github.com/rondo/rondo/consumers/payment/
            - github.com/rondo/rondo/events
            - github.com/rondo/rondo/inbox$
            - github.com/rondo/rondo/internal/config
            - github.com/rondo/rondo/internal/httpapi
            - github.com/rondo/rondo/internal/text
            - github.com/rondo/rondo/internal/webhook
          deny:
            - {pkg: github.com/rondo/rondo, desc: "a participant reaches the engine only by its public API, as a user's consumer does"}
        pure-decisions:
          files:
            - "**/consumers/*/adopt.go"
            - "**/consumers/*/announce.go"
            - "**/consumers/*/answer.go"
            - "**/consumers/*/card.go"
            - "**/consumers/*/decide.go"
            - "**/consumers/*/movement.go"
            - "**/consumers/*/returns.go"
          list-mode: strict
          allow: [cmp, encoding/json, fmt, maps, slices, time, github.com/google/uuid, github.com/rondo/rondo/events, github.com/rondo/rondo/consumers/payment/internal/provider]
        operator:
          files: ["$all", "!**/cmd/rondo/**"]
          deny:
            - {pkg: github.com/rondo/rondo/cmd/, desc: nothing stands on the operator's program}
        admin:
          files: ["**/cmd/rondo/internal/admin/**"]
          list-mode: lax
          allow:
            - github.com/rondo/rondo/cmd/rondo/internal/admin
            - github.com/rondo/rondo/cmd/rondo/internal/foreign
            - github.com/rondo/rondo/cmd/rondo/internal/forward
            - github.com/rondo/rondo/cmd/rondo/internal/jq
          deny:
            - {pkg: github.com/rondo/rondo/consumers, desc: admin learns of each consumer from that consumer's schema}
            - {pkg: github.com/rondo/rondo/cmd/, desc: admin knows neither the shop nor how it is shown}
        shop:
          files: ["**/cmd/rondo/internal/shop/**", "**/cmd/rondo/internal/importer/*.go"]
          deny:
            - {pkg: github.com/rondo/rondo/cmd/rondo/internal/cli, desc: flags and output stand on the shop}
            - {pkg: github.com/rondo/rondo/cmd/rondo/internal/console, desc: pages stand on the shop}
        presentation:
          files: ["**/cmd/rondo/internal/cli/*.go", "**/cmd/rondo/internal/console/*.go"]
          deny:
            - {pkg: github.com/jackc/pgx, desc: commands and pages reach the databases through admin and shop}
        testkit:
          files:
            - "$all"
            - "!$test"
            - "!**/internal/testkit/**"
            - "!**/scripts/**"
            - "!**/consumertest/*"
            - "!**/scenarios/rig/*"
            - "!**/cmd/rondo/internal/cli/*"
          deny:
            - {pkg: github.com/rondo/rondo/internal/testkit, desc: only tests link a rig}
            - {pkg: github.com/rondo/rondo/internal/localstack, desc: "only tests, `rondo dev` and `rondo demo` link the embedded stack"}
        independent-judge:
          files: ["**/scripts/chaos/*.go"]
          list-mode: lax
          allow: [github.com/rondo/rondo/internal/testkit, github.com/rondo/rondo/internal/localstack]
          deny:
            - {pkg: github.com/rondo/rondo, desc: the drill shares no logic with what it judges}

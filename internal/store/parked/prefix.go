package parked

import "github.com/jackc/pgx/v5"

// ChangePrefix queues the renaming of each stored record's topic, for a deployment that moves.
func ChangePrefix(batch *pgx.Batch, from, to string) {
	batch.Queue(`UPDATE parked SET topic = $2 || substr(topic, length($1) + 1) WHERE starts_with(topic, $1 || '.') AND $1 <> $2`, from, to)
}

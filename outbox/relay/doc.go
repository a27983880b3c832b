// Package relay sends a consumer's outbox to Kafka: at least once, and first copies in order for each key.
//
// One rule keeps the order, with any number of copies and no lock: a row is sent only after, or together
// with, every earlier row of its lane that this process does not know to be acknowledged.
//
// The [Sender] sends what this process has just committed, from memory. The [Relay] finds the rest in the
// table: what others wrote, and what the sender left to it. Both send through a publisher, which notes each
// row's result in a acks. The [Sweeper] writes that to the table, many rows at a time.
package relay

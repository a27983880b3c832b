// Package scenarios tests the real workers on real PostgreSQL and a broker. Faults come
// from outside the product: a trigger, a wrapped handler, a proxy, a signal.
//
// The tests run on the embedded stack unless RONDO_TEST_KAFKA_BROKERS or RONDO_TEST_DATABASE_URL
// names another. Each has a database and a topic prefix of its own.
package scenarios

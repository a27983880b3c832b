package localstack

import "github.com/rondo/rondo/internal/config"

// Settings returns the environment's settings, aimed at this stack whatever cluster and databases it names.
func (s *Stack) Settings() (config.Settings, error) {
	settings, err := config.Load()
	settings.Kafka = config.Kafka{Brokers: s.Brokers, TopicPrefix: "rondo", Partitions: 1}
	settings.Databases = config.Databases{URL: s.Postgres.URL}
	settings.HTTPAddr = "127.0.0.1:0"
	return settings, err
}

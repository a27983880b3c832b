package config

import (
	"os"
	"strings"
	"sync"
)

// Secret is a setting whose file may be replaced while the program runs.
type Secret struct {
	file string // empty if it came from none

	mu    sync.Mutex
	value string
}

// Current reads the file again. While that is missing or empty, as it may be for a moment, the last value stands.
func (s *Secret) Current() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == "" {
		return s.value
	}
	if value, err := readSecret(s.file); err == nil && value != "" {
		s.value = value
	}
	return s.value
}

// Follow returns a secret that a variable was loaded with. One that a program has set itself follows no file.
func Follow(variable, value string) *Secret {
	file := os.Getenv(variable + "_FILE")
	if loaded, err := readSecret(file); err != nil || loaded != value {
		file = ""
	}
	return &Secret{file: file, value: value}
}

// Revocable is Current for a secret that an empty file withdraws.
func (s *Secret) Revocable() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value, err := readSecret(s.file); err == nil {
		s.value = value
	}
	return s.value
}

func readSecret(file string) (string, error) {
	content, err := os.ReadFile(file)
	return strings.TrimRight(string(content), "\r\n"), err
}

// secretFiles remembers the file that each secret was loaded from.
// The value is part of the key, so that one which a program has set itself is left alone.
type secretFiles map[loadedSecret]string

type loadedSecret struct{ variable, value string }

func (f secretFiles) note(variable, value string) {
	f[loadedSecret{variable, value}] = os.Getenv(variable + "_FILE")
}

func (f secretFiles) follow(variable, value string) *Secret {
	return &Secret{file: f[loadedSecret{variable, value}], value: value}
}

// KafkaSecret returns the secret of the chosen SASL mechanism: the password, or OAuth's client secret.
func KafkaSecret(k Kafka) *Secret {
	if k.SASLMechanism == OAuthBearer {
		return k.files.follow("RONDO_KAFKA_OAUTH_CLIENT_SECRET", k.OAuthClientSecret)
	}
	return k.files.follow("RONDO_KAFKA_SASL_PASSWORD", k.SASLPassword)
}

// DatabaseURL is URLOf for a program that goes on making connections.
func DatabaseURL(d Databases, service string) (*Secret, error) {
	url, err := d.URLOf(service)
	return d.files.follow(DatabaseVariable(d, service), url), err
}

// DatabaseVariable names the variable that gives a service its database.
func DatabaseVariable(d Databases, service string) string {
	if d.ByService[service] != "" {
		return urlVariable(service)
	}
	return "RONDO_DATABASE_URL"
}

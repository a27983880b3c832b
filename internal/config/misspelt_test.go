package config

import (
	"strings"
	"testing"
)

func TestNearMissOfAVariableIsRefused(t *testing.T) {
	for name, meant := range map[string]string{
		"RONDO_TOPIC_PERFIX":       "RONDO_TOPIC_PREFIX",
		"RONDO_TOPICS_PREFIX":      "RONDO_TOPIC_PREFIX",
		"rondo_topic_prefix":       "RONDO_TOPIC_PREFIX",
		"RONDO_DATABASE_URL_FLIE":  "RONDO_DATABASE_URL_FILE",
		"RONDO_A_DATABASE_URL":     "",
		"RONDO_HTTP_PORT":          "",
		"RONDO_KAFKA_SERVICE_HOST": "",
		"RONDO_MY_OWN_SETTING":     "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "x")
			if err := Misspelt(&Settings{}); (err == nil) != (meant == "") || err != nil && !strings.Contains(err.Error(), "rename it to "+meant) {
				t.Errorf("got %v, want it taken for %q", err, meant)
			}
		})
	}
}

package notify

import (
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// minSecretBytes is the least that Standard Webhooks allows.
const minSecretBytes = 24

// secret is a signing secret, and the variable that it came from.
type secret struct{ variable, value string }

// secrets returns the current one and, during a rotation, the previous one.
func (s *Settings) secrets() []secret {
	all := []secret{{"RONDO_WEBHOOK_SECRET", s.Secret}}
	if s.PreviousSecret != "" {
		all = append(all, secret{"RONDO_WEBHOOK_PREVIOUS_SECRET", s.PreviousSecret})
	}
	return all
}

func (s secret) key() ([]byte, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(s.value, "whsec_"))
	if err != nil || len(key) == 0 {
		return nil, errors.New(s.variable + `: not set to a secret such as "whsec_$(openssl rand -base64 32)"`)
	}
	return key, nil
}

// warnOfShortSecrets refuses none, since the first release took them.
func (s *Settings) warnOfShortSecrets(log *slog.Logger) {
	for _, secret := range s.secrets() {
		if key, _ := secret.key(); len(key) < minSecretBytes {
			log.Warn(fmt.Sprintf("%s is short: Standard Webhooks asks for at least %d random bytes", secret.variable, minSecretBytes))
		}
	}
}

// signatures returns the header webhook-signature, with a signature for each secret.
func (s *Settings) signatures(id string, at time.Time, body []byte) (string, error) {
	var all []string
	for _, secret := range s.secrets() {
		signer, err := webhooks.NewWebhook(secret.value)
		if err != nil {
			return "", fmt.Errorf("read %s: %w", secret.variable, err)
		}
		signature, err := signer.Sign(id, at, body)
		if err != nil {
			return "", fmt.Errorf("sign the notice: %w", err)
		}
		all = append(all, signature)
	}
	return strings.Join(all, " "), nil
}

package config

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// The values of RONDO_KAFKA_SASL_MECHANISM.
const (
	Plain       = "PLAIN"
	Scram256    = "SCRAM-SHA-256"
	Scram512    = "SCRAM-SHA-512"
	OAuthBearer = "OAUTHBEARER"
	MSKIAM      = "AWS_MSK_IAM"
)

// extensionPattern is RFC 7628's, whose messages keep these apart by control characters.
var extensionPattern = regexp.MustCompile(`^[A-Za-z]+=[ -~]+$`)

func (k *Kafka) validateSASL() error {
	k.SASLMechanism = strings.ToUpper(k.SASLMechanism)
	return errors.Join(k.validatePassword(), k.validateOAuth())
}

func (k *Kafka) validatePassword() error {
	const incomplete = "RONDO_KAFKA_SASL_MECHANISM, RONDO_KAFKA_SASL_USERNAME and RONDO_KAFKA_SASL_PASSWORD: set all or none"
	given := k.SASLUsername+k.SASLPassword != ""
	switch k.SASLMechanism {
	case "":
		if given {
			return errors.New(incomplete)
		}
	case Plain, Scram256, Scram512:
		if k.SASLUsername == "" || k.SASLPassword == "" {
			return errors.New(incomplete)
		}
	case OAuthBearer, MSKIAM:
		if given {
			return fmt.Errorf("RONDO_KAFKA_SASL_USERNAME and RONDO_KAFKA_SASL_PASSWORD: %s takes neither", k.SASLMechanism)
		}
	default:
		return errors.New("RONDO_KAFKA_SASL_MECHANISM: use PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or AWS_MSK_IAM")
	}
	return nil
}

func (k *Kafka) validateOAuth() error {
	if k.SASLMechanism != OAuthBearer {
		if k.OAuthTokenURL+k.OAuthClientID+k.OAuthClientSecret != "" {
			return errors.New("RONDO_KAFKA_SASL_MECHANISM: must be OAUTHBEARER for the settings RONDO_KAFKA_OAUTH_*")
		}
		return nil
	}
	var problems []error
	if !IsWebURL(k.OAuthTokenURL) {
		problems = append(problems, errors.New("RONDO_KAFKA_OAUTH_TOKEN_URL: OAUTHBEARER needs an http or https URL"))
	}
	if k.OAuthClientID == "" || k.OAuthClientSecret == "" {
		problems = append(problems,
			errors.New("RONDO_KAFKA_OAUTH_CLIENT_ID and RONDO_KAFKA_OAUTH_CLIENT_SECRET: OAUTHBEARER needs both"))
	}
	for i, extension := range k.OAuthExtensions {
		extension = strings.TrimSpace(extension)
		k.OAuthExtensions[i] = extension
		if !extensionPattern.MatchString(extension) || strings.HasPrefix(extension, "auth=") {
			problems = append(problems, fmt.Errorf(
				"RONDO_KAFKA_OAUTH_EXTENSIONS: entry %d is not name=value, with a name of letters other than auth", i+1))
		}
	}
	_, err := OAuthRoots(*k)
	return errors.Join(append(problems, err)...)
}

// OAuthRoots returns the certificates to trust at the token URL, or nil for the system's.
func OAuthRoots(k Kafka) (*x509.CertPool, error) {
	return readRoots("RONDO_KAFKA_OAUTH_CA_FILE", k.OAuthCAFile)
}

func readRoots(variable, file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	roots := x509.NewCertPool()
	pem, err := os.ReadFile(file)
	if err != nil {
		return roots, fmt.Errorf("%s: %w", variable, err)
	}
	if !roots.AppendCertsFromPEM(pem) {
		return roots, fmt.Errorf("%s: holds no PEM certificate", variable)
	}
	return roots, nil
}

// IAMSigner returns the one message of AWS_MSK_IAM for a broker.
type IAMSigner func(ctx context.Context, host string) ([]byte, error)

var newIAMSigner func() IAMSigner

// RegisterIAM is called by package mskiam, as the program starts.
func RegisterIAM(newSigner func() IAMSigner) { newIAMSigner = newSigner }

// NewIAMSigner fails in a program that does not link one.
func NewIAMSigner() (IAMSigner, error) {
	if newIAMSigner == nil {
		return nil, errors.New(`RONDO_KAFKA_SASL_MECHANISM: for AWS_MSK_IAM, this program needs import _ "github.com/rondo/rondo/consumers/mskiam"`)
	}
	return newIAMSigner(), nil
}

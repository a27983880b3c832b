package kafka

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	franzaws "github.com/twmb/franz-go/pkg/sasl/aws"

	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit/identity"
)

// Made-up credentials.
const (
	accessKey    = "AKIDMADEUPFORTESTS"
	secretKey    = "made/up+secret"
	sessionToken = "made up/token+=="
)

// withFixedKeys leaves the SDK nothing of this machine's: no variable, no file and no metadata service.
// Keys in the environment end its search, so it makes no request. Test no other source of
// credentials this way: those do not all heed AWS_ENDPOINT_URL, and would go to Amazon.
func withFixedKeys(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "") // which has it restored afterwards
			check(t, os.Unsetenv(name))
		}
	}
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the SDK asked for %s", r.URL)
	}))
	t.Cleanup(endpoint.Close)
	home := t.TempDir()
	empty := filepath.Join(home, "empty")
	identity.Replace(empty, "")
	t.Setenv("HOME", home)
	t.Setenv("AWS_CONFIG_FILE", empty)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", empty)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", endpoint.URL)
	t.Setenv("AWS_ENDPOINT_URL", endpoint.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", accessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", secretKey)
	t.Setenv("AWS_SESSION_TOKEN", sessionToken)
}

// isSigned checks a sign-in by Signature Version 4, with none of the SDK's code.
func isSigned(message []byte, host, region string) bool {
	var fields map[string]string
	if json.Unmarshal(message, &fields) != nil {
		return false
	}
	at, _ := time.Parse("20060102T150405Z", fields["x-amz-date"])
	scope := []string{at.Format("20060102"), region, "kafka-cluster", "aws4_request"}
	query := url.Values{
		"Action": {"kafka-cluster:Connect"}, "X-Amz-Algorithm": {"AWS4-HMAC-SHA256"}, "X-Amz-SignedHeaders": {"host"},
		"X-Amz-Credential": {accessKey + "/" + strings.Join(scope, "/")}, "X-Amz-Security-Token": {sessionToken},
		"X-Amz-Date": {fields["x-amz-date"]}, "X-Amz-Expires": {fields["x-amz-expires"]},
	}
	for name := range query {
		if fields[strings.ToLower(name)] != query.Get(name) {
			return false
		}
	}
	canonical := fmt.Appendf(nil, "GET\n/\n%s\nhost:%s\n\nhost\n%x",
		strings.ReplaceAll(query.Encode(), "+", "%20"), host, sha256.Sum256(nil))
	toSign := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", fields["x-amz-date"], strings.Join(scope, "/"), sha256.Sum256(canonical))
	key := []byte("AWS4" + secretKey)
	for _, part := range append(scope, toSign) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return fields["x-amz-signature"] == hex.EncodeToString(key) && time.Since(at).Abs() < 5*time.Minute &&
		fields["version"] == "2020_10_22" && fields["host"] == host
}

// standInForMSK is a broker in eu-west-1 that knows the made-up credentials.
func standInForMSK(t *testing.T) *cluster {
	ca := identity.NewAuthority(t.TempDir())
	c := newCluster(t, 1, kfake.TLS(ca.Server()))
	c.signInBy(config.MSKIAM, func(message []byte, response *kmsg.SASLAuthenticateResponse) {
		response.SASLAuthBytes = []byte(`{"version":"2020_10_22","request-id":"1"}`)
		if !isSigned(message, "127.0.0.1", "eu-west-1") {
			response.ErrorCode = kerr.SaslAuthenticationFailed.Code
			response.ErrorMessage = new("Access denied")
		}
	})
	c.use(config.Kafka{SASLMechanism: config.MSKIAM, CAFile: ca.File})
	return c
}

func TestIAMWithFixedKeys(t *testing.T) {
	withFixedKeys(t)
	failsWith(t, standInForMSK(t).reconnect(), "set AWS_REGION")

	t.Setenv("AWS_REGION", "eu-west-1")
	c := standInForMSK(t)
	c.write(records("orders", 3, 10))
	equal(t, "records", len(c.scan(must(c.client.Logs(c.ctx, "orders"))...)), 3)

	t.Setenv("AWS_SECRET_ACCESS_KEY", "another")
	failsWith(t, standInForMSK(t).reconnect(), "Access denied")
}

func TestIAMSignsForTheBrokersRegionAsAnotherClientDoes(t *testing.T) {
	withFixedKeys(t)
	t.Setenv("AWS_REGION", "us-east-1")
	peer := franzaws.Auth{AccessKey: accessKey, SecretKey: secretKey, SessionToken: sessionToken}.AsManagedStreamingIAMMechanism()
	// These names are only signed, and never looked up.
	for _, host := range []string{"b-1.shop.x.c2.kafka.eu-west-1.amazonaws.com", "boot-x.c1.kafka-serverless.eu-west-1.amazonaws.com"} {
		ours, err := must(config.NewIAMSigner())(t.Context(), host)
		check(t, err)
		equal(t, "ours is signed", isSigned(ours, host, "eu-west-1"), true)
		_, theirs, err := peer.Authenticate(t.Context(), host+":9098")
		check(t, err)
		equal(t, "franz-go's is signed", isSigned(theirs, host, "eu-west-1"), true)
	}
}

// Package mskiam lets a program sign in to Amazon MSK with IAM. Import it for that effect alone:
//
//	import _ "github.com/rondo/rondo/consumers/mskiam"
//
// It is apart so that other programs do not link the AWS SDK.
package mskiam

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sigv4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"github.com/rondo/rondo/internal/config"
)

func init() { config.RegisterIAM(func() config.IAMSigner { return new(iamSigner).sign }) }

// emptyBodyHash is the SHA-256 of nothing.
const emptyBodyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

var mskHost = regexp.MustCompile(`\.kafka(?:-serverless)?\.([a-z0-9-]+)\.amazonaws\.com(?:\.cn)?$`)

// iamSigner signs in to Amazon MSK with whatever the AWS SDK's default chain finds.
type iamSigner struct {
	mu  sync.Mutex
	sdk *aws.Config
}

// sign returns the fields of a presigned URL, as JSON.
func (s *iamSigner) sign(ctx context.Context, host string) ([]byte, error) {
	sdk, err := s.load(ctx, regionOf(host))
	if err != nil {
		return nil, fmt.Errorf("AWS's settings: %w", err)
	}
	region := cmp.Or(regionOf(host), sdk.Region) // a cluster may be in another region than its client
	if region == "" {
		return nil, errors.New("the broker's name tells no region: set AWS_REGION")
	}
	keys, err := sdk.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("the AWS SDK found none: %w", err)
	}
	query, err := presign(ctx, keys, host, region)
	if err != nil {
		return nil, err
	}
	fields := map[string]string{"version": "2020_10_22", "host": host, "user-agent": "rondo/" + config.Version()}
	for name := range query {
		fields[strings.ToLower(name)] = query.Get(name)
	}
	return json.Marshal(fields)
}

func regionOf(host string) string {
	if match := mskHost.FindStringSubmatch(host); match != nil {
		return match[1]
	}
	return ""
}

func (s *iamSigner) load(ctx context.Context, defaultRegion string) (*aws.Config, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sdk != nil {
		return s.sdk, nil
	}
	// A session ends with its credentials, so they are replaced well before they do.
	early := func(cache *aws.CredentialsCacheOptions) { cache.ExpiryWindow = 5 * time.Minute }
	sdk, err := awsconfig.LoadDefaultConfig(ctx,
		awsconfig.WithDefaultRegion(defaultRegion), awsconfig.WithCredentialsCacheOptions(early))
	if err != nil {
		return nil, err
	}
	s.sdk = &sdk
	return s.sdk, nil
}

func presign(ctx context.Context, keys aws.Credentials, host, region string) (url.Values, error) {
	query := url.Values{"Action": {"kafka-cluster:Connect"}, "X-Amz-Expires": {"900"}}
	request := &http.Request{
		Method: http.MethodGet,
		URL:    &url.URL{Scheme: "kafka", Host: host, Path: "/", RawQuery: query.Encode()},
		Header: http.Header{},
	}
	signed, _, err := sigv4.NewSigner().PresignHTTP(ctx, keys, request, emptyBodyHash, "kafka-cluster", region, time.Now())
	if err != nil {
		return nil, err
	}
	_, signedQuery, _ := strings.Cut(signed, "?")
	return url.ParseQuery(signedQuery)
}

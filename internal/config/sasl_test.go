package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestSignInSettingsThatDoNotFitAreRefused(t *testing.T) {
	const oauth = "SASL_MECHANISM=oauthbearer OAUTH_TOKEN_URL=https://login.test OAUTH_CLIENT_ID=shop OAUTH_CLIENT_SECRET=hunter2 "
	for variables, want := range map[string]string{
		oauth + "OAUTH_EXTENSIONS=logicalCluster=lkc-1,identityPoolId=pool-1": "<nil>",
		"SASL_MECHANISM=AWS_MSK_IAM":                                          "<nil>",
		"SASL_MECHANISM=GSSAPI":                                               "use PLAIN",
		"SASL_MECHANISM=PLAIN SASL_USERNAME=shop":                             "set all or none",
		"SASL_MECHANISM=AWS_MSK_IAM SASL_PASSWORD=hunter2":                    "AWS_MSK_IAM takes neither",
		"OAUTH_CLIENT_SECRET=hunter2":                                         "must be OAUTHBEARER",
		oauth + "OAUTH_CLIENT_ID=":                                            "needs both",
		oauth + "OAUTH_TOKEN_URL=login.test":                                  "an http or https URL",
		oauth + "OAUTH_EXTENSIONS=a=b,auth=hunter2":                           "entry 2 is not name=value",
		oauth + "OAUTH_EXTENSIONS=a=b\x01c=d":                                 "entry 1 is not name=value",
		oauth + "OAUTH_CA_FILE=/no/such":                                      "RONDO_KAFKA_OAUTH_CA_FILE:",
		"CLIENT_ID=a/b":                                                       "RONDO_KAFKA_CLIENT_ID:",
	} {
		t.Run(want, func(t *testing.T) {
			for _, variable := range strings.Fields(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv("RONDO_KAFKA_"+name, value)
			}
			_, err := Load()
			if said := fmt.Sprint(err); !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
				t.Errorf("%s: got %s", variables, said)
			}
		})
	}
}

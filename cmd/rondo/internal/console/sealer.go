package console

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// sealer is a secret that signs cookies. The cookie does not hold it, every copy of the console
// accepts the cookie, and a new secret ends them all. The empty sealer accepts none.
type sealer string

func (s sealer) sign(claim string) string {
	mac := hmac.New(sha256.New, []byte(s))
	mac.Write([]byte(claim))
	return hex.EncodeToString(mac.Sum(nil))
}

// set sends a cookie that holds some fields for so long.
func (s sealer) set(w http.ResponseWriter, cookie *http.Cookie, fields url.Values, life time.Duration) {
	fields.Set("until", strconv.FormatInt(time.Now().Add(life).Unix(), 10))
	claim := fields.Encode()
	cookie.Value = s.sign(claim) + "." + claim
	cookie.MaxAge = int(life.Seconds())
	http.SetCookie(w, cookie)
}

// sealed is the content of a cookie that a sealer set.
type sealed struct {
	url.Values
	until time.Time
}

// read is false if the request's cookie is missing, forged or too old.
func (s sealer) read(r *http.Request, purpose string) (sealed, bool) {
	sent, err := r.Cookie(cookie(r, purpose).Name)
	if err != nil || s == "" {
		return sealed{}, false
	}
	signature, claim, _ := strings.Cut(sent.Value, ".")
	if !hmac.Equal([]byte(signature), []byte(s.sign(claim))) {
		return sealed{}, false
	}
	fields, _ := url.ParseQuery(claim) // only what set wrote has that signature
	seconds, _ := strconv.ParseInt(fields.Get("until"), 10, 64)
	until := time.Unix(seconds, 0)
	return sealed{Values: fields, until: until}, time.Now().Before(until)
}

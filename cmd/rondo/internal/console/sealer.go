package console

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/gorilla/securecookie"
)

// sealer is a secret that signs cookies. The cookie does not hold it, every copy of the console
// accepts the cookie, and a new secret ends them all. The empty sealer accepts none.
type sealer string

// codec leaves the age to the cookie's own field, which a sign-out also records.
func (s sealer) codec() *securecookie.SecureCookie {
	return securecookie.New([]byte(s), nil).SetSerializer(securecookie.JSONEncoder{}).MaxAge(0)
}

// set sends a cookie that holds some fields for so long.
func (s sealer) set(w http.ResponseWriter, cookie *http.Cookie, fields url.Values, life time.Duration) {
	fields.Set("until", strconv.FormatInt(time.Now().Add(life).Unix(), 10))
	cookie.Value, _ = s.codec().Encode(cookie.Name, fields) // what is too long for a cookie leaves it empty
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
	var fields url.Values
	if err != nil || s == "" || s.codec().Decode(sent.Name, sent.Value, &fields) != nil {
		return sealed{}, false
	}
	seconds, _ := strconv.ParseInt(fields.Get("until"), 10, 64)
	until := time.Unix(seconds, 0)
	return sealed{Values: fields, until: until}, time.Now().Before(until)
}

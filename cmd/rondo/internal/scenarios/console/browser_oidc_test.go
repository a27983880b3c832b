//go:build browser

package console

import (
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestBrowserSignsInByOpenIDConnectWhereAViewerCannotAct(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	letter := "/letters/" + s.SQL(`SELECT id FROM rondo_dead_letters`)
	provider := StartProvider(t)
	c := consoleWithOIDC(s, provider)
	b := open(c, letter)
	b.fits("sign-in-oidc")
	Equal(t, "fields for a token", b.count("[name=token]"), "0")
	signIn := func(who employee) {
		provider.QueueUser(who)
		b.click("Sign in with your work account")
	}
	signIn(employeeIn("sam@example.com", "sales"))
	b.sees("is in no group that may use this console")

	// An operator's form, kept for a viewer to send.
	signIn(employeeIn("ola@example.com", "support", "on-call"))
	b.sees("Payload")
	b.eval(`sessionStorage.form = document.getElementById("assign").outerHTML`)
	b.click("Sign out")
	b.visit(c, letter)
	signIn(employeeIn("val@example.com", "support"))
	b.sees("Payload")
	b.sees("Read-only")
	Equal(t, "forms that a viewer is offered", b.count("main form[method=post]"), "0")
	b.eval(`document.body.insertAdjacentHTML("beforeend", sessionStorage.form)`)
	b.click("Assign")
	b.sees("You may look, and not act")
	b.fits("viewer-refused")
	s.Want(`SELECT count(*) FROM rondo_dead_letter_actions WHERE action = 'assigned'`, "0")

	b.click("Sign out")
	b.visit(c, letter)
	signIn(employeeIn("ola@example.com", "on-call"))
	b.click("Assign")
	b.sees("Assigned 1 letter to ola@example.com")
	s.Want(`SELECT actor FROM rondo_dead_letter_actions WHERE action = 'assigned'`, "ola@example.com (1234567890)")
}

package rig

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
)

// API checks every answer against the OpenAPI document that the worker serves.
type API struct {
	*Worker
	routes routers.Router
}

func NewAPI(w *Worker) API {
	w.AwaitReadiness("ok")
	document := Must(openapi3.NewLoader().LoadFromData([]byte(w.Get("/openapi.yaml"))))
	Check(w.T, document.Validate(w.Context()))
	return API{w, Must(gorillamux.NewRouter(document))}
}

func (a API) Call(status int, method, path, body string, headers ...string) string {
	a.Helper()
	response, answer := a.Request(method, path, body, headers...)
	Equal(a.T, method+" "+path+": "+answer, response.StatusCode, status)
	route, parameters, err := a.routes.FindRoute(response.Request)
	Check(a.T, err)
	asked := &openapi3filter.RequestValidationInput{Request: response.Request, PathParams: parameters, Route: route}
	Check(a.T, openapi3filter.ValidateResponse(a.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: asked,
		Status:                 status,
		Header:                 response.Header,
		Body:                   io.NopCloser(strings.NewReader(answer)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	}))
	return answer + response.Header.Get("Location") + response.Header.Get("Retry-After")
}

func Body(o events.Order) string { return string(Must(json.Marshal(o))) }

const (
	MasterToken     = "sesame"
	StorefrontToken = "the-token-of-the-storefront"
)

// ShopAPI sends each request to the worker of its path, with one token.
type ShopAPI struct {
	Orders, Stock, Accounts API
	Token                   string
}

// StartAPIs runs the three participants with the master token, and with more as in RONDO_API_TOKENS.
func (s *Shop) StartAPIs(tokens string) ShopAPI {
	s.Order.APIToken, s.Order.APITokens = MasterToken, tokens
	s.Payment.APIToken, s.Payment.APITokens = MasterToken, tokens
	keeper := inventory.New()
	keeper.Settings.(*inventory.Settings).Settings = s.Payment.Settings
	stock, workers := s.RunWorker(keeper), s.Start("order", "payment")
	return ShopAPI{NewAPI(workers["order"]), NewAPI(stock), NewAPI(workers["payment"]), MasterToken}
}

func (a ShopAPI) Of(path string) API {
	switch {
	case strings.HasPrefix(path, "/v1/stock"):
		return a.Stock
	case strings.HasPrefix(path, "/v1/accounts"):
		return a.Accounts
	}
	return a.Orders
}

func (a ShopAPI) Get(status int, path string) string {
	a.Orders.Helper()
	return strings.TrimSpace(a.Of(path).Call(status, "GET", path, "", "Authorization", "Bearer "+a.Token))
}

func (a ShopAPI) Post(status int, path, body string) string {
	a.Orders.Helper()
	return strings.TrimSpace(a.Of(path).Call(status, "POST", path, body, "Authorization", "Bearer "+a.Token))
}

// Buy places an order, and returns it once it has ended.
func (a ShopAPI) Buy(id, order string) string {
	a.Orders.Helper()
	a.Post(202, "/v1/orders", order)
	return a.Get(200, "/v1/orders/"+id+"?wait=60s")
}

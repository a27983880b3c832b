package events

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode reads JSON over a copy of like, and validates it. Names are case-sensitive.
// A repeated name or invalid UTF-8 is an error, where encoding/json would quietly pick one or change an id.
// So is an unknown field in a command that sets money or quantities, as it may be a mistyped one.
func Decode(data []byte, like Payload) (Payload, error) {
	payload, err := unmarshal(data, like, setsFigures(like))
	if payload == nil {
		return nil, err
	}
	return payload, cmp.Or(err, validate(payload))
}

// DecodeAccepted is [Decode] for a record that an earlier version may have accepted, by the rules of that time.
func DecodeAccepted(data []byte, like Payload) (Payload, error) {
	payload, err := unmarshal(data, like, false)
	if err != nil {
		return nil, err
	}
	if place, placing := payload.(PlaceOrder); placing && place.Order.Validate() == nil {
		return payload, nil
	}
	return payload, validate(payload)
}

func setsFigures(like Payload) bool {
	switch like.(type) {
	case PlaceOrder, ReturnOrder, ReceiveStock, AdjustStock, TransferStock, Deposit, AdjustBalance:
		return true
	}
	return false
}

// unmarshal returns the payload with the error of an unknown field, since its key files the dead letter.
func unmarshal(data []byte, like Payload, strict bool) (Payload, error) {
	if setsFigures(like) {
		if err := checkLengths(data); err != nil {
			return nil, err
		}
	}
	target := reflect.New(reflect.TypeOf(like))
	target.Elem().Set(reflect.ValueOf(like))
	switch err := json.Unmarshal(data, target.Interface(), json.RejectUnknownMembers(strict)); {
	case errors.Is(err, json.ErrUnknownName):
		known, _ := unmarshal(data, like, false)
		return known, describe(err)
	case err != nil:
		return nil, describe(err)
	}
	payload, _ := reflect.TypeAssert[Payload](target.Elem())
	return payload, nil
}

// checkLengths refuses a long list before it is decoded: an empty line takes three bytes as JSON, and eighty in memory.
func checkLengths(data []byte) error {
	if bytes.Count(data, []byte(",")) < MaxLines {
		return nil
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true))
	for {
		if _, err := tokens.ReadToken(); err != nil {
			return nil //nolint:nilerr // the end, or a mistake that decoding will name
		}
		if _, length := tokens.StackIndex(tokens.StackDepth()); length > MaxLines {
			list := strings.TrimPrefix(string(tokens.StackPointer().Parent()), "/")
			return fmt.Errorf("%.200s has entries over the limit of %d", cmp.Or(list, "data"), MaxLines)
		}
	}
}

// describe words a JSON error for the sender, without Go's types.
func describe(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fmt.Errorf("bad JSON: %w", err)
	}
	field := cmp.Or(strings.TrimPrefix(string(mismatch.JSONPointer), "/"), "data")
	switch {
	case errors.Is(mismatch.Err, json.ErrUnknownName):
		return fmt.Errorf("unknown field %.200q: correct its name, or leave it out; an order's metadata takes your own fields", field)
	case mismatch.Err == nil:
		kind := strings.NewReplacer("{", "object", "[", "array").Replace(mismatch.JSONKind.String())
		return fmt.Errorf("%s cannot be a JSON %s", field, kind)
	case mismatch.GoType == reflect.TypeFor[int64]():
		return fmt.Errorf("%s must be a whole number of up to 18 digits, not %.40s", field, mismatch.JSONValue)
	}
	return fmt.Errorf("%s: %w", field, mismatch.Err)
}

func validate(data Payload) error {
	if checked, ok := data.(Validated); ok {
		if err := checked.Validate(); err != nil {
			return err
		}
	}
	if strings.TrimSpace(data.Key()) == "" {
		return errors.New("key is missing")
	}
	return nil
}

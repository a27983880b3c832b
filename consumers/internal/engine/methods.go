package engine

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

var optionalMethods = []reflect.Type{
	reflect.TypeFor[events.Identified](), reflect.TypeFor[events.Validated](), reflect.TypeFor[events.Once](),
}

// CheckMethods refuses a payload that nearly has one of the optional methods. Go would pass over it in silence.
func CheckMethods(data events.Payload) error {
	own := reflect.TypeOf(data)
	withPointer := own
	if own.Kind() != reflect.Pointer {
		withPointer = reflect.PointerTo(own)
	}
	for _, optional := range optionalMethods {
		wanted := optional.Method(0)
		if own.Implements(optional) {
			continue
		}
		for method := range withPointer.Methods() {
			sameResults := method.Type.NumIn() == 1 && method.Type.NumOut() == wanted.Type.NumOut()
			if strings.EqualFold(method.Name, wanted.Name) && method.Type.NumIn() == 1 || sameResults && text.NearMiss(method.Name, wanted.Name) {
				return fmt.Errorf("%s has a method %s, which would be passed over: write it as %s%s on the value, or give it a name less like that",
					own, method.Name, wanted.Name, strings.TrimPrefix(wanted.Type.String(), "func"))
			}
		}
	}
	return nil
}

var checkedTypes sync.Map

func checkMethodsOnce(data events.Payload) error {
	own := reflect.TypeOf(data)
	result, checked := checkedTypes.Load(own)
	if !checked {
		result = CheckMethods(data)
		checkedTypes.Store(own, result)
	}
	err, _ := result.(error)
	return err
}

package jq_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/jq"
)

func TestMain(m *testing.M) {
	jq.ServeIfChild()
	os.Exit(m.Run())
}

func transform(t *testing.T, program, payload string) ([]jq.Result, error) {
	t.Helper()
	runner, err := jq.Start(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	return runner.Transform([][]byte{[]byte(payload)})
}

func TestResults(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	for _, c := range []struct {
		program, payload string
		want             jq.Result
	}{
		{`.a == 1`, `{"a": 1}`, jq.Result{True: true, Outputs: 1, First: []byte(`true`)}},
		{`.b`, `{"a": 1}`, jq.Result{Outputs: 1, First: []byte(`null`)}},
		{`select(.b)`, `{"a": 1}`, jq.Result{}},
		{`.[]`, `[1, 2, 3]`, jq.Result{True: true, Outputs: 2, First: []byte(`1`)}},
		{`.a = 2`, `{"id": 12345678901234567890123, "price": 1.10}`,
			jq.Result{True: true, Outputs: 1, First: []byte(`{"a":2,"id":12345678901234567890123,"price":1.10}`)}},
		{`[env, $ENV]`, `1`, jq.Result{True: true, Outputs: 1, First: []byte(`[{},{}]`)}},
		{`.`, `{"a": 1} trailing`, jq.Result{Error: "the payload is not JSON"}},
		{`error("no")`, `1`, jq.Result{Error: "error: no"}},
		{`"x" * 2000000`, `1`, jq.Result{Error: "the result is over the limit of 1 MiB"}},
	} {
		if got, err := transform(t, c.program, c.payload); err != nil || !reflect.DeepEqual(got[0], c.want) {
			t.Errorf("%s of %s: got %+v, %v; want %+v", c.program, c.payload, got, err, c.want)
		}
	}
}

func TestGreedyProgramIsStopped(t *testing.T) {
	for _, program := range []string{`[range(1e12)]`, `"x" * 2000000000`, `def f: f; f`, `def f: [f]; f`, `.[500000000] = 1`} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			if got, err := transform(t, program, `null`); !errors.Is(err, jq.ErrLimit) && (err != nil || got[0].Error == "") {
				t.Errorf("got %+v, %v; want it stopped", got, err)
			}
		})
	}
}

func TestProgramReadsNothingElse(t *testing.T) {
	for _, program := range []string{`input`, `import "secrets" as $s; $s`, `include "x"; .`, `.a ==`} {
		if jq.Check(program) == nil {
			t.Errorf("%s was accepted", program)
		}
	}
}

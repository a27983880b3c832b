package console

import (
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestMain(m *testing.M) { Main(m) }

// Command rondo is the operator's tool.
package main

import (
	"os"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	_ "github.com/rondo/rondo/consumers/mskiam"
)

func main() { os.Exit(cli.Main()) }

// Command rondo is the operator's tool.
package main

import (
	"os"

	"github.com/rondo/rondo/internal/cli"
)

func main() { os.Exit(cli.Main()) }

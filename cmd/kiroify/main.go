// Kiroify makes Claude Code plugins, and a person's Claude Code setup, work in Kiro.
package main

import (
	"os"

	"github.com/kiroify/kiroify/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}

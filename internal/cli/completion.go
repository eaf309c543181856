package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func (a *app) completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a completion script",
		UsageText:   "kiroify completion bash|zsh|fish",
		Description: examples("in ~/.bashrc", `eval "$(kiroify completion bash)"`, "for fish", "kiroify completion fish > ~/.config/fish/completions/kiroify.fish"),
		Action: func(c *cli.Context) error {
			var script string
			var err error
			switch strings.Join(c.Args().Slice(), " ") {
			case "bash":
				script = bashCompletion(c.App.Commands)
			case "zsh":
				script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(c.App.Commands)
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				return usage(c, "usage: %s", c.Command.UsageText)
			}
			fmt.Fprint(a.Stdout, script)
			return err
		},
	}
}

// bashCompletion holds the words itself. The library's script asks the program,
// which on --<TAB> runs the half-typed command.
func bashCompletion(commands []*cli.Command) string {
	var names []string
	var cases strings.Builder
	for _, command := range commands {
		names = append(names, command.Name)
		fmt.Fprintf(&cases, "    *:%s:-*) choices='%s' ;;\n", command.Name, strings.Join(flagNames(command), " "))
	}
	return `_kiroify() {
  local word="${COMP_WORDS[COMP_CWORD]}" choices=''
  case "$COMP_CWORD:${COMP_WORDS[1]}:$word" in
    1:*) choices='` + strings.Join(names, " ") + `' ;;
` + cases.String() + `  esac
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _kiroify kiroify
`
}

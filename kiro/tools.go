package kiro

import (
	"slices"
	"strings"
)

// A tool is what Kiro has for one of Claude Code's tools.
type tool struct {
	claude string
	// word is what prose calls it; empty leaves the word alone.
	word string
	// grants is what an agent lists to have it, on both engines. Empty means that
	// it comes with another tool and gives nothing by itself.
	grants []string
	// narrow is its Kiro 3 id, for a tool that the read tag would also bring.
	narrow     string
	capability string
}

// tools is the one place that maps Claude Code's tools to Kiro's.
var tools = [...]tool{
	{claude: "Read", word: "read", grants: []string{"read"}, capability: "fs_read"},
	{claude: "NotebookRead", word: "read", grants: []string{"read"}, capability: "fs_read"},
	{claude: "LS", narrow: "list_directory"},
	{claude: "Grep", word: "grep", grants: []string{"grep"}, narrow: "grep_search"},
	{claude: "Glob", word: "glob", grants: []string{"glob"}, narrow: "file_search"},
	{claude: "Write", word: "write", grants: []string{"write"}, capability: "fs_write"},
	{claude: "Edit", word: "write", grants: []string{"write"}, capability: "fs_write"},
	{claude: "MultiEdit", word: "write", grants: []string{"write"}, capability: "fs_write"},
	{claude: "Bash", word: "shell", grants: []string{"shell"}, capability: "shell"},
	{claude: "PowerShell", word: "shell", grants: []string{"shell"}, capability: "shell"},
	{claude: "BashOutput"},
	{claude: "KillShell"},
	{claude: "KillBash"},
	{claude: "WebFetch", word: "web_fetch", grants: []string{"web_fetch"}, capability: "web_fetch"},
	{claude: "WebSearch", word: "web_search", grants: []string{"web_search", "remote_web_search"}, capability: "web_search"},
	{claude: "Task", word: "use_subagent", grants: []string{"subagent"}, capability: "subagent"},
	{claude: "Agent", word: "use_subagent", grants: []string{"subagent"}, capability: "subagent"},
	{claude: "Skill", capability: "skill"},
}

// findTool takes a name as a person may have typed it.
func findTool(name string) (tool, bool) {
	i := slices.IndexFunc(tools[:], func(t tool) bool { return strings.EqualFold(t.claude, name) })
	if i < 0 {
		return tool{}, false
	}
	return tools[i], true
}

// toolWord is exact, since in prose "read" is only a verb.
func (d dialect) toolWord(name string) (string, bool) {
	if name == "Skill" {
		return d.skillTool, true
	}
	for i := range tools {
		if tools[i].claude == name {
			return tools[i].word, tools[i].word != ""
		}
	}
	return "", false
}

// IsClaudeTool reports whether name is one of Claude Code's, which selects nothing in Kiro.
func IsClaudeTool(name string) bool {
	t, ok := findTool(name)
	return ok && t.claude == name || strings.HasPrefix(name, "mcp__")
}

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

// A Builtin is one of Kiro's built-in tools.
type Builtin struct {
	// Name is how an agent lists it today.
	Name string
	// Old lists its names in 2.x.
	Old []string
	// IDs are the names that Kiro 3's hooks see.
	IDs        []string
	Capability string
}

// Builtins lists Kiro's own tools.
func Builtins() []Builtin {
	return []Builtin{
		{"read", []string{"fs_read", "readFile", "fsRead"}, []string{"read_file", "read_files", "list_directory"}, "fs_read"},
		{"write", []string{"fs_write", "writeFile", "fsWrite"}, []string{"fs_write", "fs_append", "str_replace", "delete_file"}, "fs_write"},
		{"shell", []string{"execute_bash", "execute_cmd", "executeBash"}, []string{"execute_bash", "execute_pwsh", "control_bash_process"}, "shell"},
		{"glob", []string{"listDirectory"}, []string{"file_search"}, "fs_read"},
		{"grep", []string{"grepSearch"}, []string{"grep_search"}, "fs_read"},
		{"file_search", []string{"fileSearch"}, []string{"file_search"}, "fs_read"},
		{"web_fetch", []string{"webFetch"}, []string{"web_fetch"}, "web_fetch"},
		{"web_search", []string{"webSearch"}, []string{"remote_web_search"}, "web_search"},
		{"subagent", []string{"use_subagent"}, []string{"invoke_sub_agent", "orchestrate_subagent"}, "subagent"},
	}
}

// FindBuiltin looks a tool up by its present or its old name.
func FindBuiltin(name string) (Builtin, bool) {
	for _, t := range Builtins() {
		if t.Name == name || slices.Contains(t.Old, name) {
			return t, true
		}
	}
	return Builtin{}, false
}

// IsAWSTool reports whether name is the built-in AWS tool, which Kiro 3 removed.
func IsAWSTool(name string) bool {
	return name == "aws_tool" || name == "use_aws" || name == "aws"
}

// IsClaudeTool reports whether name is one of Claude Code's, which selects nothing in Kiro.
func IsClaudeTool(name string) bool {
	t, ok := findTool(name)
	return ok && t.claude == name || strings.HasPrefix(name, "mcp__")
}

// BuiltinFor returns Kiro's tool for one of Claude Code's.
func BuiltinFor(claude string) (Builtin, bool) {
	if t, ok := findTool(claude); ok && len(t.grants) > 0 {
		return FindBuiltin(t.grants[0])
	}
	return Builtin{}, false
}

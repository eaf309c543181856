package kiro

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/kiroify/kiroify/plugin"
)

// A script is a file that keeps its bytes, so the output must fit what it expects.
type script struct {
	source, text string
}

const maxScriptSize = 1 << 20

// readScripts reads the plugin's small files other than Markdown. It runs at
// most once, and only if a rule asks. A file that cannot be read is reported
// if it comes to be copied.
func (c *converter) readScripts() []script {
	var scripts []script
	if c.Plugin.Scope != plugin.Packaged {
		return nil
	}
	_ = fs.WalkDir(c.Plugin.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{"node_modules", ".claude-plugin", ".github", ".venv", "tests", "test", "examples"}, entry.Name()) {
			return fs.SkipDir
		}
		if entry.IsDir() || plugin.IsMarkdown(name) || entry.Name() == ".gitignore" || entry.Name() == "LICENSE" {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.Size() <= maxScriptSize {
			raw, _ := fs.ReadFile(c.Plugin.FS, name)
			if text := string(raw); strings.IndexByte(text, 0) < 0 {
				scripts = append(scripts, script{name, text})
			}
		}
		return nil
	})
	return scripts
}

// ScriptsMention implements [transform.Places]. A person's own files all stay
// where they are.
func (c *converter) ScriptsMention(name string) bool {
	if c.Plugin.Scope != plugin.Packaged {
		return true
	}
	mentions := func(text string) bool { return strings.Contains(text, ".claude") && strings.Contains(text, name) }
	return slices.ContainsFunc(c.Plugin.Hooks, func(h plugin.Hook) bool { return mentions(h.Command) }) ||
		slices.ContainsFunc(c.scripts(), func(s script) bool { return mentions(s.text) })
}

// scriptsUse reports whether any script holds text. Claude Code's own files are no scripts.
func (c *converter) scriptsUse(text string) bool {
	return slices.ContainsFunc(c.scripts(), func(s script) bool {
		return s.source != ".mcp.json" && s.source != "hooks/hooks.json" && strings.Contains(s.text, text)
	})
}

// reachesOut reports whether source is in a skill whose scripts look for the
// rest of the plugin.
func (c *converter) reachesOut(source string) bool {
	skill := c.skillOf(source)
	signs := []string{"../..", `"..", ".."`, `'..', '..'`, "parent.parent.parent", "parents[2]", "parents[3]", "CLAUDE_PLUGIN_ROOT"}
	return skill != nil && slices.ContainsFunc(c.scripts(), func(s script) bool {
		return strings.HasPrefix(s.source, skill.Dir+"/") && slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(s.text, sign) })
	})
}

package migrate

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiroify/kiroify/internal/bundle"
	"github.com/kiroify/kiroify/internal/diag"
	"github.com/kiroify/kiroify/internal/header"
	"github.com/kiroify/kiroify/internal/jsonc"
	"github.com/kiroify/kiroify/internal/textfile"
	"github.com/kiroify/kiroify/kiro"
)

const oldPromptDir = "agents/prompts/"

// planMoves takes the prompts out of agents/, where Kiro 3 reads them as agents.
// Nothing moves while an agent that may refer to it cannot be edited.
func (m *migration) planMoves(files []string) {
	used := map[string]bool{}
	for _, name := range files {
		var agent oldAgent
		if path.Ext(name) == ".json" && (jsonc.Read(m.files, name, &agent) != nil || !m.editable(name)) {
			return
		}
		used[m.promptPath(name, agent.Prompt)] = true
	}
	for _, name := range files {
		rest, inside := strings.CutPrefix(name, oldPromptDir)
		if !inside || path.Ext(name) == ".json" || !used[name] && m.isMarkdownAgent(name) {
			continue
		}
		target := kiro.PromptDir + "/" + rest
		taken := func(file bundle.File) bool { return strings.EqualFold(file.Path, target) }
		for n := 2; m.folder.Occupied(target) || m.folder.Owns(target) || slices.ContainsFunc(m.write, taken); n++ {
			target = fmt.Sprintf("%s/%s-%d%s", kiro.PromptDir, strings.TrimSuffix(rest, path.Ext(rest)), n, path.Ext(rest))
		}
		m.moves[name], m.write = target, append(m.write, bundle.File{Path: target, FS: m.files, Source: name})
	}
}

// editable tries an agent's migration on the side.
func (m *migration) editable(name string) bool {
	trial := &migration{folder: m.folder, files: m.files}
	trial.editJSON(name, (*document).agent)
	return !diag.Has(trial.diagnostics, diag.Error)
}

func (m *migration) isMarkdownAgent(name string) bool {
	text, _ := textfile.Read(m.files, name)
	doc, _ := header.Parse(name, text)
	return doc.Get("tools").Node != nil || doc.Get("description").Node != nil
}

// promptPath returns the file that an agent's prompt field names, inside the tree, or "".
func (m *migration) promptPath(agent, prompt string) string {
	name, isFile := strings.CutPrefix(prompt, "file://")
	if !isFile {
		return ""
	}
	if filepath.IsAbs(name) {
		name, _ = filepath.Rel(m.folder.Given, name)
		return filepath.ToSlash(name)
	}
	if rest, inHome := strings.CutPrefix(name, "~/.kiro/"); inHome && m.folder.Home {
		return rest
	}
	return path.Join(path.Dir(agent), name)
}

func (d *document) followMoves(root jsonc.Object, agent oldAgent) {
	if target := d.moves[d.promptPath(d.name, agent.Prompt)]; target != "" {
		root.Set("prompt", jsonc.Compact("file://"+strings.Repeat("../", strings.Count(d.name, "/"))+target))
	}
	root.MapStrings("resources", func(resource string) string {
		before, name, _ := strings.Cut(resource, ".kiro/")
		if d.moves[name] == "" {
			return resource
		}
		return before + ".kiro/" + d.moves[name]
	})
}

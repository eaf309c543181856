package plugin

import (
	"encoding/json"
	"maps"
	"slices"
)

// findUnsupported lists the components that only Claude Code has, so that
// their loss is reported.
func (r *reader) findUnsupported() error {
	m := r.Manifest
	for _, kind := range []struct {
		kind     Kind
		place    string
		declared []json.RawMessage
	}{
		{"lsp", ".lsp.json", []json.RawMessage{m.LSPServers}},
		{"output-style", "output-styles", []json.RawMessage{m.OutputStyles, r.extra.OutputStyles}},
		{"workflow", "workflows", []json.RawMessage{m.Workflows}},
		{"monitor", "monitors/monitors.json", []json.RawMessage{m.Monitors, m.Experimental.Monitors}},
		{"theme", "themes", []json.RawMessage{m.Experimental.Themes, r.extra.Experimental.Themes}},
		{"channel", "", []json.RawMessage{m.Channels}},
		{"setting", "settings.json", []json.RawMessage{m.Settings}},
	} {
		if kind.place != "" && r.Exists(kind.place) {
			if err := r.AddUnsupported(kind.kind, kind.place); err != nil {
				return err
			}
			continue
		}
		for _, raw := range kind.declared {
			for _, name := range declaredNames(kind.kind, raw) {
				r.Unsupported = append(r.Unsupported, Part{Kind: kind.kind, Name: name, Source: m.file.Name})
			}
		}
	}
	return nil
}

// AddUnsupported records a file, or each file of a folder, as a component that Kiro lacks.
func (p *Plugin) AddUnsupported(kind Kind, place string) error {
	files, err := p.Files(place)
	for _, file := range files {
		// A workflows folder of Markdown is a plugin's own reading matter.
		if kind != "workflow" || !IsMarkdown(file) {
			p.Unsupported = append(p.Unsupported, Part{Kind: kind, Name: stem(file), Source: file})
		}
	}
	return err
}

func declaredNames(kind Kind, raw json.RawMessage) []string {
	var byName map[string]json.RawMessage
	switch {
	case !present(raw) || string(raw) == "[]":
		return nil
	case json.Unmarshal(raw, &byName) == nil:
		return slices.Sorted(maps.Keys(byName))
	}
	return []string{string(kind)}
}

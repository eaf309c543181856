package migrate

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kiroify/kiroify/internal/bundle"
	"github.com/kiroify/kiroify/internal/header"
	"github.com/kiroify/kiroify/kiro"
)

// markdownAgent renames the tools in a header, and leaves every other line alone.
func (d *document) markdownAgent() (string, error) {
	doc, err := header.Parse(d.name, strings.ReplaceAll(d.text, "\r\n", "\n"))
	if err != nil {
		return "", err
	}
	for _, key := range []string{"allowedTools", "toolsSettings"} {
		if doc.Get(key).Key == key {
			d.byHand(key, key+" is ignored in a Markdown agent", "write it as permissions with rules")
		}
	}
	field := doc.Get("tools")
	old := strings.FieldsFunc(strings.Join(field.Items(), ","), func(r rune) bool { return r == ',' || r == ' ' })
	tools := d.renameTools(old)
	if slices.Equal(tools, old) || doc.Loose != nil {
		return d.text, nil
	}
	lines, last := strings.Split(d.text, "\n"), field.Line
	for _, item := range field.Node.Content {
		last = max(last, item.Line)
	}
	if field.Bracketed() && !strings.Contains(lines[last-1], "]") {
		last++
	}
	lineEnd := lines[last-1][len(strings.TrimSuffix(lines[last-1], "\r")):]
	return strings.Join(slices.Replace(lines, field.Line-1, last, field.Key+": "+header.FlowList(tools)+lineEnd), "\n"), nil
}

// permissionsFile renames capabilities where they stand.
func (d *document) permissionsFile() (string, error) {
	var file struct {
		Rules []struct {
			Capability yaml.Node `yaml:"capability"`
			Effect     string    `yaml:"effect"`
		} `yaml:"rules"`
	}
	if err := yaml.Unmarshal([]byte(d.text), &file); err != nil {
		return "", header.YAMLError(d.name, 0, err)
	}
	lines := strings.Split(d.text, "\n")
	for _, rule := range slices.Backward(file.Rules) {
		node := rule.Capability
		if capability := d.capabilityFor(bundle.Rule{Capability: node.Value, Effect: rule.Effect}); capability != node.Value && node.Alias == nil {
			line := []rune(lines[node.Line-1])
			lines[node.Line-1] = string(line[:node.Column-1]) + strings.Replace(string(line[node.Column-1:]), node.Value, capability, 1)
		}
	}
	return strings.Join(lines, "\n"), nil
}

// script only names old tool ids: what a program does with one cannot be known.
func (d *document) script() (string, error) {
	for _, old := range kiro.RetiredToolNames() {
		for _, quote := range []string{`"`, "'"} {
			if strings.Contains(d.text, quote+old+quote) {
				d.byHand(quote+old+quote, "the script names "+old+", which no tool has in Kiro 3", "docs/pipelines.md lists today's ids")
			}
		}
	}
	return d.text, nil
}

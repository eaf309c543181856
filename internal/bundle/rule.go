package bundle

import (
	"github.com/kiroify/kiroify/internal/header"
)

// A Rule is one of Kiro's permission rules.
type Rule struct {
	Capability string   `json:"capability" yaml:"capability"`
	Match      []string `json:"match,omitempty" yaml:"match"`
	Exclude    []string `json:"exclude,omitempty" yaml:"exclude"`
	Effect     string   `json:"effect" yaml:"effect"`
}

// Lines returns the rule's fields as YAML, one to a line.
func (r Rule) Lines() []string {
	lines := []string{"capability: " + header.Scalar(r.Capability)}
	if len(r.Match) > 0 {
		lines = append(lines, "match: "+header.FlowList(r.Match))
	}
	if len(r.Exclude) > 0 {
		lines = append(lines, "exclude: "+header.FlowList(r.Exclude))
	}
	return append(lines, "effect: "+header.Scalar(r.Effect))
}

// Package markdown tells prose from code in a Markdown text.
package markdown

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// A Region is the code span or block that holds an offset. Its zero value is prose.
type Region struct {
	// Start and End bound the code itself, without backticks.
	Start, End int
	Span       bool
	// Language is a fenced block's, in lower case.
	Language string
}

// Prose reports whether the region is no code at all.
func (r Region) Prose() bool { return r.End == 0 }

// Block reports whether the region is a code block.
func (r Region) Block() bool { return !r.Prose() && !r.Span }

// Program reports whether the region is a block in some other language than
// English. Untagged and Markdown blocks mostly hold prompts.
func (r Region) Program() bool {
	return r.Block() && !slices.Contains([]string{"", "markdown", "md", "text", "txt", "plaintext"}, r.Language)
}

// A Document is parsed only if somebody asks about it, and only that far.
type Document struct {
	text string
	// regions holds the code that starts before parsed.
	regions []Region
	parsed  int
}

// New returns a document for text.
func New(text string) *Document {
	return &Document{text: text}
}

// At returns the region that holds an offset.
func (d *Document) At(offset int) Region {
	if offset >= d.parsed {
		d.parseThrough(offset)
	}
	i, _ := slices.BinarySearchFunc(d.regions, offset, func(r Region, offset int) int { return r.End - offset - 1 })
	if i < len(d.regions) && d.regions[i].Start <= offset {
		return d.regions[i]
	}
	return Region{}
}

// parseThrough parses up to a blank line past offset: nothing later changes
// what is code before one. Each call reaches further, to stay linear.
func (d *Document) parseThrough(offset int) {
	reach := min(max(offset, 4*d.parsed), len(d.text))
	head, _, _ := strings.Cut(d.text[reach:], "\n\n")
	d.parsed = reach + len(head)
	text := d.text[:d.parsed]
	d.regions = d.regions[:0]
	_ = ast.Walk(codeParser().ParseStringSource(text), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if region := regionOf(node, text); entering && !region.Prose() {
			d.regions = append(d.regions, region)
		}
		return ast.WalkContinue, nil
	})
}

func regionOf(node ast.Node, text string) Region {
	switch code := node.(type) {
	case *ast.CodeSpan:
		if parts := code.Value.Indices(); len(parts) > 0 {
			return Region{Start: parts[0].Start, End: parts[len(parts)-1].Stop, Span: true}
		}
	case *ast.CodeBlock:
		if lines := code.Value.Segments(); len(lines) > 0 {
			language, _ := code.Language(util.StringToReadOnlyBytes(text))
			return Region{Start: lines[0].Start, End: lines[len(lines)-1].Stop, Language: strings.ToLower(language)}
		}
	}
	return Region{}
}

// codeParser knows only what decides where code is. HTML is left out: prompts
// use tags such as <example>, and an HTML block would swallow their fences.
var codeParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)),
	)
})

// FirstParagraph returns the first run of prose lines, on one line, or else the
// first heading.
func FirstParagraph(text string) string {
	var lines []string
	heading, fenced := "", false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		fence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		fenced = fenced != fence
		tag := strings.HasPrefix(line, "<") && strings.HasSuffix(line, ">")
		switch {
		case !fenced && !fence && !tag && strings.Trim(line, "-=*_ ") != "" && line[0] != '#':
			lines = append(lines, line)
		case len(lines) > 0:
			return strings.Join(lines, " ")
		case heading == "" && !fenced && strings.HasPrefix(line, "#"):
			heading = strings.TrimLeft(line, "# ")
		}
	}
	if len(lines) == 0 {
		return heading
	}
	return strings.Join(lines, " ")
}

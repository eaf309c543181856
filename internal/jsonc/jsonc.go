// Package jsonc reads JSON that may have comments and trailing commas, and
// edits it without disturbing the bytes around the edit.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/kiroify/kiroify/internal/diag"
	"github.com/kiroify/kiroify/internal/textfile"
)

// maxDepth keeps the recursive parser off the end of its stack.
const maxDepth = 1000

// Parse returns the syntax tree of text. A line break is added at the end,
// since the parser wants one after a final comment.
func Parse(file, text string) (hujson.Value, error) {
	if tooDeep(text) {
		return hujson.Value{}, diag.Limit.At(file, 0, "is nested deeper than the limit of %d levels", maxDepth)
	}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		return value, nil
	}
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	line = min(line, textfile.LineAt(text, len(strings.TrimRight(text, " \t\r\n"))))
	// The parser quotes what it cannot read, and that may be a secret.
	cause := fmt.Sprintf("unexpected text at column %d", column)
	if strings.HasSuffix(err.Error(), "unexpected EOF") {
		cause = "the file ends too early"
	}
	return value, diag.BadJSON.At(file, line, "invalid JSON: %s", cause)
}

// Empty reports whether text holds nothing but white space and comments.
func Empty(text string) bool {
	return hujson.Extra(text + "\n").IsValid()
}

func tooDeep(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{") <= maxDepth {
		return false
	}
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			closer := "\n"
			if strings.HasPrefix(text[i:], "/*") {
				closer, i = "*/", i+1
			}
			comment, _, _ := strings.Cut(text[i+1:], closer)
			i += len(comment) + len(closer)
		}
	}
	return depth > maxDepth
}

// Unmarshal decodes text into v. Errors name the file and the line.
func Unmarshal(file, text string, v any) error {
	err := json.Unmarshal([]byte(text), v)
	if _, notStrict := errors.AsType[*json.SyntaxError](err); notStrict {
		value, parseErr := Parse(file, text)
		if parseErr != nil {
			return parseErr
		}
		value.Standardize()
		err = json.Unmarshal(value.Pack(), v)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		subject := "the value"
		if wrong.Field != "" {
			subject = wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		}
		return diag.BadJSON.At(file, textfile.LineAt(text, int(wrong.Offset)), "%s must be %s", subject, describe(wrong.Type))
	}
	if err != nil {
		return diag.BadJSON.At(file, 0, "%v", err)
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	default:
		return "a number"
	}
}

// Read decodes a file into v.
func Read(fsys fs.FS, name string, v any) error {
	text, err := textfile.Read(fsys, name)
	if err != nil {
		return err
	}
	return Unmarshal(name, text, v)
}

// Marshal returns v, which must be encodable, as indented JSON with a final
// line break and no HTML escapes.
func Marshal(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// Compact is [Marshal] on one line, with no line break.
func Compact(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

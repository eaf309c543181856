package jsonc

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/kiroify/kiroify/internal/property"
)

type leaf struct {
	Text   string   `json:"text"`
	Maybe  *string  `json:"maybe,omitempty"`
	Number *float64 `json:"number"`
	On     bool     `json:"on"`
}

type branch struct {
	Count  int16             `json:"count"`
	Leaves []leaf            `json:"leaves"`
	Names  map[string]string `json:"names"`
}

func TestExactAgreesWithTheStandardLibrary(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		raw := Marshal(rapid.Make[branch]().Draw(t, "value"))
		var got, want branch
		if err := errors.Join(Exact(raw, &got), json.Unmarshal(raw, &want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave %+v: %v", raw, got, err)
		}
	})
}

func TestExactPassesOverWhatDoesNotFit(t *testing.T) {
	var got leaf
	err := Exact([]byte(`{"text": "a\ud800", "Text": "b", "": 1, "maybe": [7], "number": "1", "on": true}`), &got)
	if want := (leaf{Text: "a\ufffd", On: true}); got != want || !errors.Is(err, ErrShape) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, broken := range []string{"", `{"text": "a"`, `{"text": "a",}`, `{} {}`, `[]`} {
		if Exact([]byte(broken), &got) == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}

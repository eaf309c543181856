package jsonc

import (
	"errors"
	"reflect"
	"strings"

	"github.com/go-faster/jx"
)

// ErrShape means that a value of the wrong type was passed over.
var ErrShape = errors.New("a value has the wrong type")

// Exact decodes strict JSON as a JavaScript program sees it: a key counts only
// in the letter case of its tag. With encoding/json, a "Command" would hide a
// tool's "command" from a guard; its set-up is also most of a hook's own time.
//
// v points at a struct of strings, booleans, numbers, raw messages and other
// such structs, or of pointers, slices and maps of those.
func Exact(raw []byte, v any) error {
	d := exactDecoder{Decoder: jx.DecodeBytes(raw)}
	if err := jx.DecodeBytes(raw).Validate(); err != nil {
		return err
	}
	if !d.into(reflect.ValueOf(v).Elem()) || d.passedOver {
		return ErrShape
	}
	return nil
}

// An exactDecoder reads JSON that is known to be valid.
type exactDecoder struct {
	*jx.Decoder
	passedOver bool
}

// into decodes the next value, and reports whether it was of v's type.
func (d *exactDecoder) into(v reflect.Value) bool {
	v.SetZero()
	switch next, kind := d.Next(), v.Kind(); {
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		raw, _ := d.Raw()
		v.SetBytes(raw)
	case next == jx.Null:
		_ = d.Null()
	case kind == reflect.Pointer:
		if target := reflect.New(v.Type().Elem()); d.into(target.Elem()) {
			v.Set(target)
		}
	case next == jx.String && kind == reflect.String:
		text, _ := d.Str()
		v.SetString(text)
	case next == jx.Bool && kind == reflect.Bool:
		on, _ := d.Bool()
		v.SetBool(on)
	case next == jx.Number && (v.CanFloat() || v.CanInt()):
		number, _ := d.Float64()
		v.Set(reflect.ValueOf(number).Convert(v.Type()))
	case next == jx.Array && kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		_ = d.Arr(func(*jx.Decoder) error {
			v.Set(reflect.Append(v, d.value(v.Type().Elem())))
			return nil
		})
	case next == jx.Object && kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		_ = d.Obj(func(_ *jx.Decoder, key string) error {
			v.SetMapIndex(reflect.ValueOf(key), d.value(v.Type().Elem()))
			return nil
		})
	case next == jx.Object && kind == reflect.Struct:
		_ = d.Obj(func(_ *jx.Decoder, key string) error { return d.field(v, key) })
	default:
		_ = d.Skip()
		d.passedOver = true
		return false
	}
	return true
}

func (d *exactDecoder) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.into(v)
	return v
}

func (d *exactDecoder) field(v reflect.Value, key string) error {
	for i := range v.NumField() {
		if name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ","); name == key && name != "" {
			d.into(v.Field(i))
			return nil
		}
	}
	return d.Skip()
}

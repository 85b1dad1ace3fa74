// Package strictyaml reads YAML into structs, and reports every mistake with its file, line and key.
package strictyaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"voiced/internal/textfile"
)

const (
	maxBytes  = 1 << 20
	maxValues = 100_000 // aliases can multiply a small file
)

// Document is a decoded file and the problems found in it so far.
type Document struct {
	path     string
	lines    map[string]int
	failed   map[string]bool
	values   int
	problems []error
}

// Load decodes the file at path over the defaults in out, a pointer to a struct with yaml tags.
// The error is for a file that cannot be read as YAML at all. Other problems collect in the document.
func Load(path string, out any) (*Document, error) {
	data, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Decode(path, data, out)
}

// Decode is Load for text already in memory.
func Decode(path string, data []byte, out any) (*Document, error) {
	d := &Document{path: path, lines: map[string]int{}, failed: map[string]bool{}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for first := true; ; first = false {
		var root yaml.Node
		switch err := decoder.Decode(&root); {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, fmt.Errorf("%s: not valid YAML: %s", path, strings.TrimPrefix(err.Error(), "yaml: "))
		case !first && root.Content[0].Tag != "!!null":
			return nil, fmt.Errorf("%s:%d: a second YAML document begins; keep everything in one", path, root.Line)
		}
		d.decode(root.Content[0], reflect.ValueOf(out).Elem(), "")
		if d.values > maxValues {
			return nil, fmt.Errorf("%s: it holds over %d values", path, maxValues)
		}
	}
}

// Problem records what is wrong with a key, such as "vehicles[2].kind". Only a key's first problem is kept.
func (d *Document) Problem(key, format string, args ...any) {
	if d.failed[key] {
		return
	}
	d.failed[key] = true
	where := d.path
	for known := key; known != ""; known = known[:max(0, strings.LastIndexAny(known, ".["))] {
		if line, ok := d.lines[known]; ok {
			where = fmt.Sprintf("%s:%d", d.path, line)
			break
		}
	}
	if key != "" {
		where += ": " + key
	}
	d.problems = append(d.problems, fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...)))
}

// Has reports whether the file gives a key.
func (d *Document) Has(key string) bool { return d.lines[key] > 0 }

// Abbreviated is a struct that may also be written as one piece of text. A list of one may be written as the item.
type Abbreviated interface{ Expand(text string) }

// Within records a problem unless value lies from low to high.
func Within[T int | float64 | time.Duration](d *Document, key string, value, low, high T) {
	if value < low || value > high {
		d.Problem(key, "%v is outside %v to %v", value, low, high)
	}
}

// OneOf records a problem unless value is among the allowed.
func OneOf[T ~string](d *Document, key string, value T, allowed ...T) {
	if !slices.Contains(allowed, value) {
		d.Problem(key, "%q is not one of %v", value, allowed)
	}
}

// Err joins every problem, one to a line.
func (d *Document) Err() error { return errors.Join(d.problems...) }

func (d *Document) decode(node *yaml.Node, out reflect.Value, key string) {
	if d.values++; d.values > maxValues {
		return
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch short, abbreviated := out.Addr().Interface().(Abbreviated); {
	case node.Tag == "!!null": // keeps the default
		delete(d.lines, key)
	case abbreviated && node.Kind == yaml.ScalarNode:
		short.Expand(node.Value)
	case out.Kind() == reflect.Struct, out.Kind() == reflect.Map:
		d.decodeMapping(node, out, key)
	case out.Kind() == reflect.Slice:
		d.decodeList(node, out, key)
	default:
		d.decodeScalar(node, out, key)
	}
}

func (d *Document) decodeList(node *yaml.Node, out reflect.Value, key string) {
	items := node.Content
	switch {
	case node.Kind == yaml.ScalarNode && out.Type().Elem().Kind() == reflect.String,
		node.Kind != yaml.SequenceNode && reflect.PointerTo(out.Type().Elem()).Implements(reflect.TypeFor[Abbreviated]()):
		items = []*yaml.Node{node}
	case node.Kind != yaml.SequenceNode:
		d.Problem(key, "expected a list")
		return
	}
	out.Set(reflect.MakeSlice(out.Type(), len(items), len(items)))
	for i, item := range items {
		itemKey := fmt.Sprintf("%s[%d]", key, i)
		d.lines[itemKey] = item.Line
		d.decode(item, out.Index(i), itemKey)
	}
}

func (d *Document) decodeMapping(node *yaml.Node, out reflect.Value, key string) {
	if node.Kind != yaml.MappingNode {
		d.Problem(key, "expected keys with values")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			d.decode(pair[1], out, key)
		}
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		if pair[0].Tag == "!!merge" {
			continue
		}
		child := strings.TrimPrefix(key+"."+name, ".")
		d.lines[child] = pair[0].Line
		if seen[name] {
			d.Problem(child, "given twice")
			continue
		}
		seen[name] = true
		d.decodeMember(pair[1], out, name, child)
	}
}

func (d *Document) decodeMember(node *yaml.Node, out reflect.Value, name, key string) {
	if out.Kind() == reflect.Map {
		if out.IsNil() {
			out.Set(reflect.MakeMap(out.Type()))
		}
		value := reflect.New(out.Type().Elem()).Elem()
		d.decode(node, value, key)
		out.SetMapIndex(reflect.ValueOf(name).Convert(out.Type().Key()), value)
		return
	}
	var known []string
	for _, field := range reflect.VisibleFields(out.Type()) {
		switch tag := field.Tag.Get("yaml"); tag {
		case "":
		case name:
			d.decode(node, out.FieldByIndex(field.Index), key)
			return
		default:
			known = append(known, tag)
		}
	}
	d.Problem(key, "unknown key; the keys here are %s", strings.Join(known, ", "))
}

func (d *Document) decodeScalar(node *yaml.Node, out reflect.Value, key string) {
	value := reflect.New(out.Type())
	err := node.Decode(value.Interface())
	switch {
	case err == nil && out.CanInt() && node.Tag == "!!float", // the library would cut 1.5 to 1
		err == nil && out.CanFloat() && math.IsNaN(value.Elem().Float()),
		err != nil:
		d.Problem(key, "expected %s, not %s", expected(out), described(node))
	default:
		out.Set(value.Elem())
	}
}

func expected(out reflect.Value) string {
	switch {
	case out.Type() == reflect.TypeFor[time.Duration]():
		return "a duration such as 30s"
	case out.Kind() == reflect.Bool:
		return "true or false"
	case out.CanInt():
		return "a whole number"
	case out.CanFloat():
		return "a number"
	}
	return "text"
}

func described(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode {
		return fmt.Sprintf("%q", node.Value)
	}
	return "a list or mapping"
}

package onnx

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Type is an ONNX element type.
type Type int

// Element types, numbered as in onnx.proto.
const (
	Float32 Type = 1
	Int8    Type = 3
	Int32   Type = 6
	Int64   Type = 7
)

const (
	irVersion       = 8
	opsetVersion    = 17
	contribDomain   = "com.microsoft"
	weightAlignment = 4096 // lets the runtime map weights instead of copying them
)

// message is an encoded protobuf message. Field numbers below are those of onnx.proto.
type message []byte

func (m message) int(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// Attribute is a node's attribute.
type Attribute message

// Int makes an integer attribute.
func Int(name string, value int) Attribute {
	return Attribute(message{}.text(1, name).int(3, value).int(20, 2))
}

// Float makes a float attribute.
func Float(name string, value float32) Attribute {
	m := protowire.AppendTag(message{}.text(1, name).int(20, 1), 2, protowire.Fixed32Type)
	return protowire.AppendFixed32(m, math.Float32bits(value))
}

// Ints makes an attribute that is a list of integers.
func Ints(name string, values ...int) Attribute {
	m := message{}.text(1, name).int(20, 7)
	for _, value := range values {
		m = m.int(8, value)
	}
	return Attribute(m)
}

// Graph builds a model whose weights stream to a file beside it.
// Its methods return the name of the value they define.
type Graph struct {
	body        message
	metadata    message
	values      int
	weights     io.Writer
	weightsName string
	offset      int
	err         error
}

// NewGraph starts a graph that will find what it writes to weights under weightsName.
func NewGraph(weights io.Writer, weightsName string) *Graph {
	return &Graph{weights: weights, weightsName: weightsName}
}

func (g *Graph) newName() string {
	g.values++
	return "v" + strconv.Itoa(g.values)
}

// Input declares an input. A size below zero is set at each run.
func (g *Graph) Input(name string, element Type, shape ...int) string {
	var dims message
	for _, size := range shape {
		var dim message
		if size >= 0 {
			dim = dim.int(1, size)
		}
		dims = dims.bytes(1, dim)
	}
	g.body = g.body.bytes(11, valueInfo(name, message{}.int(1, int(element)).bytes(2, dims)))
	return name
}

// Output publishes a float32 value under a name.
func (g *Graph) Output(name, value string) {
	g.body = g.body.bytes(1, message{}.text(1, value).text(2, name).text(4, "Identity"))
	g.body = g.body.bytes(12, valueInfo(name, message{}.int(1, int(Float32))))
}

func valueInfo(name string, tensorType message) message {
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensorType))
}

// Node adds an operator with one output. The runtime's own operators take the prefix "com.microsoft.".
func (g *Graph) Node(op string, inputs []string, attributes ...Attribute) string {
	name := g.newName()
	var node message
	for _, input := range inputs {
		node = node.text(1, input)
	}
	if contrib, ok := strings.CutPrefix(op, contribDomain+"."); ok {
		op, node = contrib, node.text(7, contribDomain)
	}
	node = node.text(2, name).text(4, op)
	for _, attribute := range attributes {
		node = node.bytes(5, attribute)
	}
	g.body = g.body.bytes(1, node)
	return name
}

// Op adds an operator that has no attributes.
func (g *Graph) Op(op string, inputs ...string) string { return g.Node(op, inputs) }

// Constant adds a list of integers, such as a shape.
func (g *Graph) Constant(values ...int64) string {
	name, tensor := g.tensor(Int64, []int{len(values)})
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	g.body = g.body.bytes(5, tensor.bytes(9, raw))
	return name
}

// Weights adds a tensor from its little-endian bytes.
func (g *Graph) Weights(element Type, raw []byte, shape ...int) string {
	name, tensor := g.tensor(element, shape)
	if len(raw) < weightAlignment {
		g.body = g.body.bytes(5, tensor.bytes(9, raw))
		return name
	}
	g.write(make([]byte, (weightAlignment-g.offset%weightAlignment)%weightAlignment))
	for _, entry := range [][2]string{
		{"location", g.weightsName}, {"offset", strconv.Itoa(g.offset)}, {"length", strconv.Itoa(len(raw))},
	} {
		tensor = tensor.bytes(13, message{}.text(1, entry[0]).text(2, entry[1]))
	}
	g.write(raw)
	g.body = g.body.bytes(5, tensor.int(14, 1))
	return name
}

// Floats adds a float32 tensor.
func (g *Graph) Floats(values []float32, shape ...int) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	return g.Weights(Float32, raw, shape...)
}

func (g *Graph) tensor(element Type, shape []int) (string, message) {
	name := g.newName()
	var tensor message
	for _, size := range shape {
		tensor = tensor.int(1, size)
	}
	return name, tensor.int(2, int(element)).text(8, name)
}

func (g *Graph) write(data []byte) {
	if g.err == nil {
		_, g.err = g.weights.Write(data)
	}
	g.offset += len(data)
}

// Describe adds an entry to the model's metadata.
func (g *Graph) Describe(key, value string) {
	g.metadata = g.metadata.bytes(14, message{}.text(1, key).text(2, value))
}

// Model returns the encoded model, or the first error in writing its weights.
func (g *Graph) Model() ([]byte, error) {
	return slices.Clone(g.metadata).int(1, irVersion).
		bytes(7, g.body.text(2, "graph")).
		bytes(8, message{}.text(1, "").int(2, opsetVersion)).
		bytes(8, message{}.text(1, contribDomain).int(2, 1)), g.err
}

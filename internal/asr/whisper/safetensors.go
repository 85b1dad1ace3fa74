package whisper

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
)

// checkpoint reads float32 tensors from a safetensors file whose hash has been verified.
// The first error sticks, so that graph building reads straight through.
type checkpoint struct {
	file    *os.File
	start   int64
	tensors map[string]tensorEntry
	err     error
}

type tensorEntry struct {
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
	kept    []int
}

func readCheckpoint(file *os.File) (*checkpoint, error) {
	var size int64
	if err := binary.Read(file, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	c := &checkpoint{file: file, start: 8 + size}
	return c, json.NewDecoder(file).Decode(&c.tensors)
}

func (c *checkpoint) has(name string) bool {
	_, ok := c.tensors["model."+name]
	return ok
}

func (c *checkpoint) shape(name string) []int { return c.tensors["model."+name].Shape }

// read returns count values of a tensor, starting at the given one.
func (c *checkpoint) read(name string, first, count int) []float32 {
	raw, values := make([]byte, 4*count), make([]float32, count)
	if _, err := c.file.ReadAt(raw, c.start+c.tensors["model."+name].Offsets[0]+4*int64(first)); err != nil && c.err == nil {
		c.err = fmt.Errorf("read %s: %w", name, err)
	}
	_, _ = binary.Decode(raw, binary.LittleEndian, values)
	return values
}

// keepRows makes a matrix seem to have only some of its rows.
func (c *checkpoint) keepRows(name string, rows []int) {
	entry := c.tensors["model."+name]
	entry.Shape[0], entry.kept = len(rows), rows
	c.tensors["model."+name] = entry
}

func (c *checkpoint) row(name string, row int) []float32 {
	entry := c.tensors["model."+name]
	if entry.kept != nil {
		row = entry.kept[row]
	}
	return c.read(name, row*entry.Shape[1], entry.Shape[1])
}

func (c *checkpoint) whole(name string) []float32 {
	offsets := c.tensors["model."+name].Offsets
	return c.read(name, 0, int(offsets[1]-offsets[0])/4)
}

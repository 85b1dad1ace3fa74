package whisper

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"voiced/internal/atomicfile"
	"voiced/internal/models"
	"voiced/internal/onnx"
)

// convertedFolder carries the converter's version. Raise it whenever the graphs change.
const convertedFolder = "int8-v3"

// manifest is written last, so its presence means that the conversion finished.
type manifest struct {
	dimensions
	SHA256 map[string]string `json:"sha256"`
}

func convertedFiles() []string {
	return []string{"encoder.onnx", "encoder.weights", "decoder.onnx", "decoder.weights"}
}

// Converted lists what Prepare adds to a model's folder.
func Converted() (paths []string) {
	for _, name := range append(convertedFiles(), "manifest.json") {
		paths = append(paths, convertedFolder+"/"+name)
	}
	return paths
}

// Prepare converts a model's checkpoint to int8 ONNX graphs, unless intact ones exist.
func Prepare(folder models.Folder, model string) error {
	if Verify(folder, model) == nil {
		return nil
	}
	source, err := folder.Verified(model, "model.safetensors")
	if err != nil {
		return err
	}
	words, err := openVocabulary(folder, model)
	if err != nil {
		return err
	}
	if err := convert(source, words, folder.Path(model, convertedFolder)); err != nil {
		return fmt.Errorf("convert %s: %w", model, err)
	}
	return nil
}

// Verify checks the converted graphs against the hashes taken when they were written.
func Verify(folder models.Folder, model string) error {
	_, err := verifiedDimensions(folder, model)
	return err
}

func verifiedDimensions(folder models.Folder, model string) (dimensions, error) {
	dir := folder.Path(model, convertedFolder)
	path := filepath.Join(dir, "manifest.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return dimensions{}, fmt.Errorf("the converted model %s is %w; run `voiced models pull %s`", dir, models.ErrMissing, model)
	}
	if err != nil {
		return dimensions{}, err
	}
	var m manifest
	if json.Unmarshal(data, &m) != nil || m.Layers <= 0 || m.Width <= 0 {
		return dimensions{}, fmt.Errorf("model file %s is %w; run `voiced models pull %s`", path, models.ErrDamaged, model)
	}
	for _, name := range convertedFiles() {
		if err := models.CheckFile(model, filepath.Join(dir, name), m.SHA256[name]); err != nil {
			return dimensions{}, err
		}
	}
	return m.dimensions, nil
}

func convert(source string, words *vocabulary, dir string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	weights, err := readCheckpoint(file)
	if err != nil {
		return err
	}
	weights.keepRows(embeddings, words.rows)
	m := manifest{measure(weights), map[string]string{}}
	for name, build := range map[string]func(network){"encoder": network.encoder, "decoder": network.decoder} {
		var graph []byte
		err := atomicfile.Write(filepath.Join(dir, name+".weights"), func(w io.Writer) (err error) {
			n := network{onnx.NewGraph(w, name+".weights"), weights, m.dimensions}
			build(n)
			graph, err = n.Model()
			return errors.Join(err, weights.err)
		})
		if err != nil {
			return err
		}
		if err := atomicfile.WriteBytes(filepath.Join(dir, name+".onnx"), graph); err != nil {
			return err
		}
	}
	for _, name := range convertedFiles() {
		if m.SHA256[name], err = models.HashFile(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(dir, "manifest.json"), data)
}

// Package embed makes sentence embeddings with bge-small-zh. It is unrelated to the standard package of the same name.
package embed

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"voiced/internal/onnx"
)

// Model is the loaded model. It may be used concurrently.
type Model struct {
	session   *onnx.Session
	tokenizer *tokenizer
}

// Open loads the ONNX model and its tokenizer.json. Verify them first: native code may abort on a damaged model.
func Open(modelPath, tokenizerPath string) (*Model, error) {
	tokenizer, err := loadTokenizer(tokenizerPath)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", tokenizerPath, err)
	}
	session, err := onnx.Open(modelPath, onnx.Options{Threads: 1}, []string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"})
	if err != nil {
		return nil, err
	}
	return &Model{session, tokenizer}, nil
}

// Embed returns a vector of length one for the first 510 tokens of text.
func (m *Model) Embed(ctx context.Context, text string) ([]float32, error) {
	ids := m.tokenizer.encode(text)
	n := len(ids)
	outputs, err := m.session.Run(ctx, onnx.Tensor(ids, 1, n), onnx.Tensor(slices.Repeat([]int64{1}, n), 1, n), onnx.Tensor(make([]int64, n), 1, n))
	if err != nil {
		return nil, err
	}
	vector := slices.Clone(outputs[0][:len(outputs[0])/n]) // that of [CLS]
	length := float32(math.Sqrt(Similarity(vector, vector)))
	for i := range vector {
		vector[i] /= length
	}
	return vector, nil
}

// Close frees the model.
func (m *Model) Close() { m.session.Close() }

// Similarity is the cosine between two vectors from Embed.
func Similarity(a, b []float32) float64 {
	return float64(gonum.Implementation{}.Sdot(len(a), a, 1, b, 1))
}

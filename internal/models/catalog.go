// Package models knows which model files voiced needs, fetches them and verifies them.
package models

import (
	"cmp"
	"os"
	"strings"
)

// Names of the models, which are also their folders.
const (
	SileroVAD    = "silero-vad"
	WhisperBase  = "whisper-base"
	WhisperSmall = "whisper-small"
	SenseVoice   = "sense-voice"
	BGESmallZh   = "bge-small-zh"
	Kokoro       = "kokoro"
	KokoroVoices = "kokoro-voices"
)

// Model is a set of pinned files.
type Model struct {
	Name    string
	Role    string
	Licence string
	// Without says what voiced does when an optional model is absent. It is empty for a required one.
	Without string
	// Extra is set for a model that is fetched only by name.
	Extra bool
	Files []File
}

// File is one pinned file of a model.
type File struct {
	Name   string
	URL    string
	Size   int64
	SHA256 string
}

// IsWhisper reports whether a model is one that must be converted before use.
func IsWhisper(name string) bool { return name == WhisperBase || name == WhisperSmall }

// Size is the model's download size in bytes.
func (m Model) Size() (total int64) {
	for _, file := range m.Files {
		total += file.Size
	}
	return total
}

// Catalog lists every model. HF_ENDPOINT replaces huggingface.co with a mirror.
func Catalog() []Model {
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	silero := "https://raw.githubusercontent.com/snakers4/silero-vad/7e30209a3e901f9842f81b225f3e93d8199902b1/"
	whisper := hub + "/openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/"
	small := hub + "/openai/whisper-small/resolve/973afd24965f72e36ca33b3055d56a652f456b4d/"
	senseVoice := hub + "/csukuangfj/sherpa-onnx-sense-voice-zh-en-ja-ko-yue-2024-07-17/resolve/main/"
	bge := hub + "/Xenova/bge-small-zh-v1.5/resolve/75c43b069aac4d136ba6bc1122f995fedcfd2781/"
	kokoro := hub + "/onnx-community/Kokoro-82M-v1.0-ONNX/resolve/1939ad2a8e416c0acfeecc08a694d14ef25f2231/"
	return []Model{
		{Name: SileroVAD, Role: "finds speech", Licence: "MIT", Files: []File{
			{"silero_vad.onnx", silero + "src/silero_vad/data/silero_vad.onnx", 2327524, "1a153a22f4509e292a94e67d6f9b85e8deb25b4988682b7e174c65279d8788e3"},
		}},
		{Name: WhisperBase, Role: "recognises speech", Licence: "Apache-2.0", Files: []File{
			{"model.safetensors", whisper + "model.safetensors", 290403936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"},
			{"vocab.json", whisper + "vocab.json", 835550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"},
		}},
		{Name: WhisperSmall, Role: "gives a second opinion", Licence: "Apache-2.0", Without: "noisy speech is asked for again more often", Files: []File{
			{"model.safetensors", small + "model.safetensors", 966995080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"},
			{"vocab.json", small + "vocab.json", 835550, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"},
		}},
		{Name: SenseVoice, Role: "recognises speech, untried", Licence: "FunASR", Extra: true, Files: []File{
			{"model.int8.onnx", senseVoice + "model.int8.onnx", 239233841, "c71f0ce00bec95b07744e116345e33d8cbbe08cef896382cf907bf4b51a2cd51"},
			{"tokens.txt", senseVoice + "tokens.txt", 315894, "f449eb28dc567533d7fa59be34e2abca8784f771850c78a47fb731a31429a1dc"},
		}},
		{Name: BGESmallZh, Role: "routes sentences", Licence: "MIT", Without: "voiced runs on the grammar alone", Files: []File{
			{"model_quantized.onnx", bge + "onnx/model_quantized.onnx", 24010842, "15b717c382bcb518ba457b93ea6850ede7f4f1cd8937454aa06972366cd19bcc"},
			{"tokenizer.json", bge + "tokenizer.json", 439125, "48cea5d44424912a6fd1ea647bf4fe50b55ab8b1e5879c3275f80e339e8fae26"},
		}},
		{Name: Kokoro, Role: "speaks", Licence: "Apache-2.0", Files: []File{
			{"model.onnx", kokoro + "onnx/model.onnx", 325532232, "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb"},
			{"tokenizer.json", kokoro + "tokenizer.json", 3497, "77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34"},
		}},
		{Name: KokoroVoices, Role: "Kokoro's speakers", Licence: "Apache-2.0", Files: []File{
			{"zf_xiaoxiao.bin", kokoro + "voices/zf_xiaoxiao.bin", 522240, "03adb5d5e3ddd88b047954e974e651cb0a4b524c985057e5d872e962c7be1169"},
			{"zm_yunyang.bin", kokoro + "voices/zm_yunyang.bin", 522240, "261e2c89470534dbbcb8fd98b8fdc495ec94063d9bb6c8277f7be43cccba3f42"},
		}},
	}
}

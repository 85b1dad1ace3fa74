package eval

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/atomicfile"
)

// Recorder prompts an operator through a script.
type Recorder struct {
	In  io.Reader
	Out io.Writer
	Dir string

	mu        sync.Mutex
	recording bool
	samples   []float32
}

// Frame takes the microphone's audio.
func (r *Recorder) Frame(frame []float32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.recording && len(r.samples) <= audio.Samples(asr.MaxAudio) {
		r.samples = append(r.samples, frame...)
	}
}

func (r *Recorder) set(recording bool) (samples []float32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	samples, r.samples, r.recording = r.samples, nil, recording
	return samples
}

// Run records each sentence that the folder lacks. Each is saved at once, so stopping loses nothing.
func (r *Recorder) Run(ctx context.Context, script []Case) error {
	done, _, err := Load(filepath.Join(r.Dir, LabelsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	script = slices.DeleteFunc(slices.Clone(script), func(c Case) bool {
		return slices.ContainsFunc(done, func(other Case) bool { return other.Text == c.Text })
	})
	lines := bufio.NewScanner(r.In)
	for i := 0; i < len(script) && ctx.Err() == nil; {
		c := script[i]
		_, _ = fmt.Fprintf(r.Out, "[%d/%d] %s\n按回车开始。\n", i+1, len(script), c.Text)
		if !lines.Scan() {
			break
		}
		r.set(true)
		if _, _ = fmt.Fprintln(r.Out, "请说。说完按回车；说错了输入 r 再按回车。"); !lines.Scan() {
			break
		}
		samples := r.set(false)
		if len(samples) == 0 || audio.Duration(len(samples)) > asr.MaxAudio || strings.TrimSpace(lines.Text()) != "" {
			_, _ = fmt.Fprintln(r.Out, "没有保存，请重录。")
			continue
		}
		c.WAV = r.unusedName(len(done) + 1)
		done, i = append(done, c), i+1
		if err := atomicfile.WriteBytes(filepath.Join(r.Dir, c.WAV), audio.EncodeWAV(samples, audio.Rate)); err != nil {
			return err
		}
		if err := Save(r.Dir, done); err != nil {
			return err
		}
	}
	_, _ = fmt.Fprintf(r.Out, "共有 %d 条录音。\n", len(done))
	return lines.Err()
}

func (r *Recorder) unusedName(number int) string {
	for ; ; number++ {
		name := fmt.Sprintf("%03d.wav", number)
		if _, err := os.Lstat(filepath.Join(r.Dir, name)); err != nil {
			return name
		}
	}
}

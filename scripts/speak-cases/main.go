// Command speak-cases turns labelled sentences into a folder of synthetic recordings for `voiced eval`.
//
// Usage: speak-cases CASES DIR SPEAKER.bin...
//
// The speakers are Kokoro's, and take the sentences in turn.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"voiced/audio"
	"voiced/internal/atomicfile"
	"voiced/internal/eval"
	"voiced/internal/models"
	"voiced/internal/tts"
	"voiced/internal/tts/kokoro"
)

func main() {
	err := errors.New("usage: speak-cases CASES DIR SPEAKER.bin")
	if len(os.Args) > 3 {
		err = speak(os.Args[1], os.Args[2], os.Args[3:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func speak(path, dir string, speakers []string) error {
	cases, _, err := eval.Load(path)
	if err != nil {
		return err
	}
	folder, err := models.Locate("")
	if err != nil {
		return err
	}
	engine, err := kokoro.Open(folder, "zf_xiaoxiao", runtime.NumCPU())
	if err != nil {
		return err
	}
	defer engine.Close()
	for i := range cases {
		styles, err := os.ReadFile(speakers[i%len(speakers)])
		if err := errors.Join(err, engine.SetStyles(styles)); err != nil {
			return err
		}
		samples, err := engine.Synthesise(context.Background(), cases[i].Text)
		if err != nil {
			return err
		}
		cases[i].WAV = fmt.Sprintf("%03d.wav", i+1)
		if err := atomicfile.WriteBytes(filepath.Join(dir, cases[i].WAV), audio.EncodeWAV(samples, tts.Rate)); err != nil {
			return err
		}
	}
	return eval.Save(dir, cases)
}

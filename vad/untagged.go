//go:build !silerovadgo

package vad

func openEngine(modelPath string) (engine, error) { return openDirect(modelPath) }

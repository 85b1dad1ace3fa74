package router

import _ "embed"

//go:embed examples.yaml
var examplesFile []byte

package grammar

import "embed"

//go:embed rules/*.yaml
var builtIn embed.FS

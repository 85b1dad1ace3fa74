package report

import _ "embed"

//go:embed report.html
var page string

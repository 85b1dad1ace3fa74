package config

import (
	"errors"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	"voiced/internal/llm"
	"voiced/internal/strictyaml"
)

// LLM says how to reach an OpenAI-compatible endpoint. There is none if URL is empty.
type LLM struct {
	URL     string        `yaml:"url"`
	Model   string        `yaml:"model"`
	KeyFile string        `yaml:"key_file"`
	KeyEnv  string        `yaml:"key_env"`
	Timeout time.Duration `yaml:"timeout"`
}

func defaultLLM() LLM { return LLM{KeyEnv: "VOICED_LLM_KEY", Timeout: 3 * time.Second} }

// Endpoint reads the key from its file, or else from the environment.
func (l LLM) Endpoint() (llm.Endpoint, error) {
	key, err := readToken(l.KeyFile, os.Getenv(l.KeyEnv))
	return llm.Endpoint{URL: l.URL, Model: l.Model, Key: key, Timeout: l.Timeout}, err
}

func (l LLM) check(doc *strictyaml.Document) {
	checkHTTP(doc, "llm.url", l.URL)
	strictyaml.Within(doc, "llm.timeout", l.Timeout, 50*time.Millisecond, 30*time.Second)
	if _, err := l.Endpoint(); err != nil && l.URL != "" {
		doc.Problem("llm.key_file", "%v", err)
	}
}

func checkHTTP(doc *strictyaml.Document, key, address string) {
	if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		doc.Problem(key, "expected an http or https address")
	}
}

// readToken gives what a file holds, if one is named, in a form fit for a header.
func readToken(path, otherwise string) (token string, err error) {
	if token = otherwise; path != "" {
		token, err = readSecret(path)
	}
	if token = strings.TrimSpace(token); err == nil && strings.ContainsFunc(token, unicode.IsControl) {
		return "", errors.New("the secret must be on one line")
	}
	return token, err
}

package testenv

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
)

// MockLLM serves an OpenAI-compatible endpoint, and returns its base URL.
// The function gets the last message of each request. If it returns nothing, it has written the response itself.
func MockLLM(t testing.TB, reply func(w http.ResponseWriter, r *http.Request, asked string) string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content string } }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) == 0 {
			t.Errorf("the mock got a bad request: %v", err)
			return
		}
		if content := reply(w, r, request.Messages[len(request.Messages)-1].Content); content != "" {
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": content}}}})
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/v1"
}

package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/gloss/gloss/models/internal/retry"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model       string    `json:"model"`
	Messages    []message `json:"messages"`
	MaxTokens   int       `json:"max_tokens"`
	Temperature float64   `json:"temperature"`
	Seed        uint32    `json:"seed,omitempty"`
	Stop        []string  `json:"stop,omitempty"`
	LogProbs    bool      `json:"logprobs,omitempty"`
	TopLogProbs int       `json:"top_logprobs,omitempty"`
	// vLLM needs these to leave the last turn open and not to think aloud.
	Continue     bool            `json:"continue_final_message,omitempty"`
	NewTurn      *bool           `json:"add_generation_prompt,omitempty"`
	TemplateArgs map[string]bool `json:"chat_template_kwargs"`
	// Ollama needs this not to think aloud.
	Reasoning string `json:"reasoning_effort,omitempty"`
}

// position is a written token, and the likeliest ones for its place.
type position struct {
	Token   string
	LogProb float64
	Top     []position `json:"top_logprobs"`
}

type chatResponse struct {
	Choices []struct {
		Message      message
		FinishReason string `json:"finish_reason"`
		LogProbs     struct{ Content []position }
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
}

// client follows no redirect: passages go only where the user said.
var client = &http.Client{
	Timeout:       15 * time.Minute, // a CPU server that first loads its model is this slow
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post returns a response with at least one choice. A server that rejects a
// request for log-probabilities, or for no reasoning, is asked again without.
func (m *Model) post(ctx context.Context, request chatRequest) (*chatResponse, error) {
	response, body, err := m.sendPatiently(ctx, request)
	var parsed chatResponse
	switch {
	case err != nil:
		return nil, fmt.Errorf("the server %s did not answer; check that it is running: %w", m.Server, err)
	case response.StatusCode != http.StatusOK && request.LogProbs && bytes.Contains(body, []byte("logprobs")):
		request.LogProbs, request.TopLogProbs = false, 0
		return m.post(ctx, request)
	case response.StatusCode != http.StatusOK && request.Reasoning != "" && bytes.Contains(body, []byte("reasoning")):
		request.Reasoning = ""
		return m.post(ctx, request)
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("the server %s wants a key: set GLOSS_API_KEY", m.Server)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server %s answered %s for the model %q: %.300s", m.Server, response.Status, m.Name, bytes.TrimSpace(body))
	case json.Unmarshal(body, &parsed) != nil || len(parsed.Choices) == 0:
		return nil, fmt.Errorf("the server %s did not send a chat completion; its URL usually ends in /v1", m.Server)
	}
	return &parsed, nil
}

// sendPatiently asks again while the server is busy or loading its model: when it says, or
// else after a wait that doubles from a quarter of a second, about a minute in all.
func (m *Model) sendPatiently(ctx context.Context, request chatRequest) (*http.Response, []byte, error) {
	const retries = 8
	for try, waited := 0, time.Duration(0); ; try++ {
		response, body, err := m.send(ctx, request)
		if err != nil || !retry.Busy(response.StatusCode) || try == retries {
			return response, body, err
		}
		wait := max(retry.After(response.Header), time.Second/4<<try)
		if waited += wait; waited > retry.Longest {
			return response, body, nil
		} else if err := retry.Sleep(ctx, wait); err != nil {
			return nil, nil, err
		}
	}
}

func (m *Model) send(ctx context.Context, request chatRequest) (*http.Response, []byte, error) {
	body, _ := json.Marshal(request)
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, m.endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		r.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := client.Do(r)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // without the address, which may hold a key
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, 8<<20))
	return response, body, err
}

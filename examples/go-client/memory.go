package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Scope says whose memory a call is about.
type Scope struct {
	UserID      string `json:"userId"`
	WorkspaceID string `json:"workspaceId,omitempty"`
	TenantID    string `json:"tenantId,omitempty"`
	SessionID   string `json:"sessionId,omitempty"`
}

// Message is one message of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Turn is a conversation with memory added, ready for the model.
type Turn struct {
	ID       string    `json:"turnId"`
	Messages []Message `json:"messages"`
}

// Memory is a Carryover server. It is safe for concurrent use.
type Memory struct {
	URL   string
	Token string
}

var client = &http.Client{
	// A little over the server's own limit of 1.5 s for recall.
	Timeout: 3 * time.Second,
	// A redirect would take the conversation elsewhere.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Remember stores text as it is.
func (m *Memory) Remember(ctx context.Context, scope Scope, text string) error {
	return m.call(ctx, "remember", map[string]any{"scope": scope, "text": text}, new(any))
}

// BeginTurn adds memory to a conversation, and takes note of what the user said.
func (m *Memory) BeginTurn(ctx context.Context, scope Scope, messages []Message) (Turn, error) {
	var turn Turn
	err := m.call(ctx, "beginTurn", map[string]any{"scope": scope, "messages": messages}, &turn)
	return turn, err
}

// FinishTurn ends a turn. The answer is nil if the model failed.
func (m *Memory) FinishTurn(ctx context.Context, scope Scope, turn Turn, answer *string) error {
	request := map[string]any{"scope": scope, "turnId": turn.ID, "assistantText": answer}
	return m.call(ctx, "finishTurn", request, new(any))
}

func (m *Memory) call(ctx context.Context, operation string, input, output any) error {
	body, err := json.Marshal(input)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL+"/v1/"+operation, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+m.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		cause, _ := io.ReadAll(io.LimitReader(response.Body, 1000))
		return fmt.Errorf("%s: %s: %s", operation, response.Status, cause)
	}
	return json.NewDecoder(response.Body).Decode(output)
}

package main

import (
	"context"
	"log"
)

// Provider chooses a memory for each caller. It declines by giving nil.
type Provider[Access any] func(ctx context.Context, access Access) (*Memory, error)

// Model answers a conversation.
type Model func(ctx context.Context, messages []Message) (string, error)

// Assistant is a model with memory. With no Provider it is just the model.
type Assistant[Access any] struct {
	Model    Model
	Provider Provider[Access]
}

// Reply answers one turn. Only the model can fail it: a failure of memory is logged.
func (a Assistant[Access]) Reply(ctx context.Context, access Access, scope Scope, messages []Message) (string, error) {
	memory, turn, err := a.begin(ctx, access, scope, messages)
	if err != nil {
		log.Print("memory: ", err)
	}
	if err != nil || turn.ID == "" {
		return a.Model(ctx, messages)
	}

	answer, err := a.Model(ctx, turn.Messages)
	said := &answer
	if err != nil {
		said = nil
	}
	// The turn is ended even if the caller has gone.
	if err := memory.FinishTurn(context.Background(), scope, turn, said); err != nil {
		log.Print("memory: ", err)
	}
	return answer, err
}

func (a Assistant[Access]) begin(ctx context.Context, access Access, scope Scope, messages []Message) (*Memory, Turn, error) {
	if a.Provider == nil {
		return nil, Turn{}, nil
	}
	memory, err := a.Provider(ctx, access)
	if memory == nil || err != nil {
		return nil, Turn{}, err
	}
	turn, err := memory.BeginTurn(ctx, scope, messages)
	return memory, turn, err
}

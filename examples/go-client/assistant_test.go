package main

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
)

const fact, question = "My dog is called Biscuit.", "What is my dog called?"

var memory = memoryFromEnvironment()

func attached(context.Context, Account) (*Memory, error) { return memory, nil }

// shown tells the server of a dog, and gives what the model is then shown for one message.
func shown(t *testing.T, provider Provider[Account], account Account, said string) string {
	t.Helper()
	ctx, scope := context.Background(), Scope{UserID: "go-" + t.Name()}
	if err := memory.Remember(ctx, scope, fact); err != nil {
		t.Fatal(err)
	}
	answer, err := Assistant[Account]{echo, provider}.Reply(ctx, account, scope, []Message{{"user", said}})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func assertUnchanged(t *testing.T, provider Provider[Account], said string) {
	t.Helper()
	if got := shown(t, provider, Account{}, said); got != said {
		t.Errorf("the model was shown %q", got)
	}
}

func TestNoProviderGivesAnUnchangedRequest(t *testing.T) {
	assertUnchanged(t, nil, question)
}

func TestAProviderThatDeclinesOrFailsGivesAnUnchangedRequest(t *testing.T) {
	assertUnchanged(t, func(context.Context, Account) (*Memory, error) { return nil, nil }, question)
	assertUnchanged(t, func(context.Context, Account) (*Memory, error) { return nil, errors.New("broken") }, question)
}

func TestAttachedMemoryIsRecalled(t *testing.T) {
	if got := shown(t, attached, Account{}, question); !strings.Contains(got, fact) {
		t.Errorf("the model was shown %q", got)
	}
}

func TestAnUnrelatedMessageRecallsNothing(t *testing.T) {
	assertUnchanged(t, attached, "Explain photosynthesis.")
}

func TestTheProviderReceivesEachCallersAccessOnceATurn(t *testing.T) {
	var asked []Account
	provider := func(_ context.Context, account Account) (*Memory, error) {
		asked = append(asked, account)
		return memory, nil
	}
	callers := []Account{{"ada", true}, {"bob", false}}
	for _, account := range callers {
		shown(t, provider, account, question)
	}
	if !reflect.DeepEqual(asked, callers) {
		t.Errorf("the provider was asked with %v", asked)
	}
}

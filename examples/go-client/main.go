// Memory for a Go service, with only the standard library.
//
// Start `carryover serve`, then run `CARRYOVER_TOKEN=... go run .` here. `go test` needs the same.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
)

// Account is what this app knows of a caller.
type Account struct {
	UserID   string
	Consents bool
}

func main() {
	memory := memoryFromEnvironment()
	assistant := Assistant[Account]{
		Model: echo,
		Provider: func(_ context.Context, account Account) (*Memory, error) {
			if !account.Consents {
				return nil, nil
			}
			return memory, nil
		},
	}

	// Each line is a conversation of its own. Only Ada is remembered.
	for _, account := range []Account{{"bob", false}, {"ada", true}} {
		for _, said := range []string{"I'm allergic to sesame.", "Suggest a snack."} {
			scope := Scope{UserID: account.UserID}
			answer, err := assistant.Reply(context.Background(), account, scope, []Message{{"user", said}})
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("%s: %s\n", account.UserID, answer)
		}
	}
}

func memoryFromEnvironment() *Memory {
	url := os.Getenv("CARRYOVER_URL")
	if url == "" {
		url = "http://127.0.0.1:7077"
	}
	return &Memory{URL: url, Token: os.Getenv("CARRYOVER_TOKEN")}
}

// echo stands for your model. It answers with what it was shown.
func echo(_ context.Context, messages []Message) (string, error) {
	return messages[len(messages)-1].Content, nil
}

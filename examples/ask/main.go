// Ask indexes a folder and answers one question from it, through Gloss's Go API.
//
//	make build
//	GLOSS_LIB=lib/gloss go run -tags ORT ./examples/ask examples/documents "What is the rent?"
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gloss/gloss/engine"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: ask FOLDER QUESTION")
	}
	if err := ask(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func ask(ctx context.Context, folder, question string) error {
	index, err := os.MkdirTemp("", "gloss-example")
	if err != nil {
		return err
	}
	defer os.RemoveAll(index)
	e, err := engine.Open(ctx, engine.Options{Index: index})
	if err != nil {
		return err
	}
	defer e.Close()

	if _, err := e.Add(ctx, engine.AddRequest{Paths: []string{folder}}); err != nil {
		return err
	}
	answer, err := e.Ask(ctx, engine.AskRequest{Question: question})
	if err != nil {
		return err
	}
	fmt.Printf("%s (%s)\n", answer.Text, answer.Verdict)
	for i, c := range answer.Citations {
		fmt.Printf("[%d] %s, %s: %s\n", i+1, c.Path, c.Place, c.Quote)
	}
	return nil
}

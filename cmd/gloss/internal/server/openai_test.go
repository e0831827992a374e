package server

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func TestTheOfficialOpenAIClient(t *testing.T) {
	s, ctx := newSite(t, Options{}), t.Context()
	client := openai.NewClient(option.WithBaseURL(s.url+"/v1"), option.WithAPIKey(s.as("tool", false).token), option.WithMaxRetries(0))
	if list, err := client.Models.List(ctx); err != nil || list.Data[0].ID != "gloss" {
		t.Fatalf("%v, %v", list, err)
	}
	params := openai.ChatCompletionNewParams{
		Model: "any", Temperature: openai.Float(0.7), StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
		Messages: []openai.ChatCompletionMessageParamUnion{
			openai.SystemMessage("Be brief."), openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.TextContentPart(based)}),
		},
	}
	var streamed openai.ChatCompletionAccumulator
	stream := client.Chat.Completions.NewStreaming(ctx, params)
	for stream.Next() {
		streamed.AddChunk(stream.Current())
	}
	whole, err := client.Chat.Completions.New(ctx, params)
	if err != nil || stream.Err() != nil {
		t.Fatal(err, stream.Err())
	}
	message := whole.Choices[0].Message
	s.wants(message.Content, "Ludlow", "[1] "+s.dir+"/hr/firms.md, line 3\n> ")
	s.wants(whole.RawJSON(), `"verdict":"supported"`, `"quote":`)
	if got := streamed.Choices[0]; got.Message.Content != message.Content || got.FinishReason != "stop" || streamed.Usage.CompletionTokens == 0 || whole.Usage.TotalTokens != streamed.Usage.TotalTokens {
		t.Errorf("streamed %+v", streamed.ChatCompletion)
	}

	params.Messages = append(params.Messages, message.ToParam(), openai.UserMessage("When was it founded?"))
	if whole, err = client.Chat.Completions.New(ctx, params); err != nil {
		t.Fatal(err)
	}
	s.wants(whole.JSON.ExtraFields["rewrite"].Raw(), "Brightwater")

	params.Messages = append(params.Messages, openai.UserMessage(strings.Repeat("why ", 2000)))
	_, err = client.Chat.Completions.New(ctx, params)
	if refusal, ok := errors.AsType[*openai.Error](err); !ok || refusal.StatusCode != 400 || !strings.Contains(refusal.Message, "limit is 4000") {
		t.Errorf("a long question gave %v", err)
	}

	r, err := client.Embeddings.New(ctx, openai.EmbeddingNewParams{Model: "any", Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: []string{"a dog", "a puppy", "tax law"}}})
	if err != nil {
		t.Fatal(err)
	}
	var near, far float64
	for i, x := range r.Data[0].Embedding {
		near, far = near+x*r.Data[1].Embedding[i], far+x*r.Data[2].Embedding[i]
	}
	if near < far+0.3 || r.Usage.PromptTokens == 0 {
		t.Errorf("similarities %v and %v, with %+v", near, far, r.Usage)
	}
}

func TestRerankAndItsAnnotations(t *testing.T) {
	s := newSite(t, Options{})
	var r rerankResult
	json.Unmarshal([]byte(s.send(200, "/v1/rerank", object{
		"query": based, "documents": []any{"Otters sleep.", object{"text": "Brightwater Engineering is based in Ludlow."}, "Rent is due."},
		"top_n": 2, "return_documents": true, "annotate": true, "max_tokens_per_doc": 512,
	})), &r)
	if best := r.Results[0]; len(r.Results) != 2 || best.Index != 1 || best.Relevance <= r.Results[1].Relevance || best.Annotation == "" || best.VerbalScore == 0 || best.Document == nil {
		t.Errorf("%+v", r)
	}
}

func TestMarkdownStaysText(t *testing.T) {
	const given, want = `a < b [1] <img> \<b> ![x](y) [1]: z`, `a < b [1] \<img> \\\<b> !\[x]\(y) [1]\: z`
	if got := inert(given); got != want {
		t.Errorf("got %s", got)
	}
}

package extract

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// Variables are set before init makes this binary a child, so the child has this format too.
var _ = func() bool {
	formats["bad"] = format{mebibytes: 1, read: func(_ context.Context, src content.Source) content.Result {
		var hoard [][]byte
		for i := 0; ; i++ {
			switch string(src.Data) {
			case "panic":
				panic("bad")
			case "hoard":
				hoard = append(hoard, make([]byte, 10<<20))
			case "slow":
				if src.Step(i, 12); i == 12 {
					return content.Of(content.Document{Text: fmt.Sprint(len(hoard))})
				}
				time.Sleep(200 * time.Millisecond)
			}
			time.Sleep(time.Millisecond)
		}
	}}
	return true
}()

func TestABadFileCostsOnlyItself(t *testing.T) {
	e := Extractor{patience: 2 * time.Second, memory: 200 << 20}
	defer e.Close()
	for kind, cause := range map[string]string{"hang": "no progress for 2s", "panic": "failed", "hoard": "over 200 MiB"} {
		r, err := e.Read(t.Context(), Job{Name: "a.bad", Data: []byte(kind)}, nil)
		if err != nil || len(r.Problems) != 1 || r.Problems[0].Reason != content.Stopped || !strings.Contains(r.Problems[0].Cause, cause) {
			t.Errorf("%s: %+v, %v", kind, r, err)
		}
		if r, err := e.Read(t.Context(), Job{Name: "a.txt", Data: []byte("pump")}, nil); err != nil || len(r.Documents) != 1 {
			t.Errorf("after %s: %+v, %v", kind, r, err)
		}
	}
	steps := 0
	if r, err := e.Read(t.Context(), Job{Name: "a.bad", Data: []byte("slow")}, func(int, int) { steps++ }); err != nil || len(r.Documents) != 1 || steps != 13 {
		t.Errorf("work that moves on was stopped after %d steps: %+v, %v", steps, r, err)
	}
}

func TestCancellingEndsARead(t *testing.T) {
	var e Extractor
	defer e.Close()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := e.Read(ctx, Job{Name: "a.bad", Data: []byte("slow")}, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNestingHasALimit(t *testing.T) {
	name, data := "core.txt", "pump"
	for depth := 1; depth <= content.MaxNesting+1; depth++ {
		name, data = "mail.eml", "Subject: Forward\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: application/octet-stream\n"+
			"Content-Disposition: attachment; filename="+name+"\nContent-Transfer-Encoding: base64\n\n"+base64.StdEncoding.EncodeToString([]byte(data))+"\n--b--\n"
		r := read(t.Context(), Job{Name: name, Data: []byte(data)}, func(int, int) {})
		if within := depth <= content.MaxNesting; strings.Contains(r.Documents[0].Text, "pump") != within || (len(r.Problems) == 0) != within {
			t.Errorf("at depth %d: %+v", depth, r.Problems)
		}
	}
}

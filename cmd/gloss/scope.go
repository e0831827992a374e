package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
)

// fileFlags are the filters that need nothing of a file but its name.
func fileFlags(command *cobra.Command, scope *engine.Scope) {
	f := command.Flags()
	f.StringArrayVar(&scope.In, "in", nil, "use only this indexed file or folder (may be repeated)")
	f.StringSliceVar(&scope.Types, "type", nil, "use only these `types`: extensions, or text, markdown, word, sheet, slides, mail, picture, code")
}

func scopeFlags(command *cobra.Command, scope *engine.Scope) {
	fileFlags(command, scope)
	f := command.Flags()
	f.Func("after", "use only documents from this `date` on, such as 2024-03-31", func(s string) (err error) {
		scope.After, err = text.ParseDate(s)
		return err
	})
	f.Func("before", "use only documents from before this `date`", func(s string) (err error) {
		scope.Before, err = text.ParseDate(s)
		return err
	})
	f.Func("where", "use only documents with this `key=value` in a field, header or tag (may be repeated)", func(s string) error {
		key, value, _ := strings.Cut(s, "=")
		if key = strings.ToLower(strings.TrimSpace(key)); key == "" || strings.TrimSpace(value) == "" {
			return errors.New("write it as key=value, or tag=NAME for a bare tag")
		}
		if scope.Where == nil {
			scope.Where = map[string][]string{}
		}
		scope.Where[key] = append(scope.Where[key], value)
		return nil
	})
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/engine"
)

func (a *app) tokenCommand() *cobra.Command {
	command := &cobra.Command{Use: "token", Short: "Make, list and revoke the tokens of this index's server", Args: cobra.NoArgs, RunE: a.withKeyring(a.listTokens)}
	var in []string
	var write bool
	add := &cobra.Command{
		Use: "add NAME", Short: "Make a token, and print it this once", Args: cobra.ExactArgs(1),
		RunE: a.withKeyring(func(keys access.Keyring, args []string) error {
			secret, err := keys.Add(args[0], in, write)
			if err != nil {
				return err
			}
			return a.print(map[string]string{"name": args[0], "token": secret}, func(p *page) { p.line("%s", secret) })
		}),
	}
	add.Flags().StringArrayVar(&in, "in", nil, "limit it to this file or folder (may be repeated)")
	add.Flags().BoolVar(&write, "write", false, "let it sync, remove and correct; without --in, also add")
	command.AddCommand(add, &cobra.Command{
		Use: "link", Short: "Print the link that signs the page in as the owner", Args: cobra.NoArgs,
		RunE: a.withKeyring(func(keys access.Keyring, _ []string) error {
			link, secret, err := keys.Link("http://" + usualAddress)
			if err != nil {
				return err
			}
			return a.print(map[string]string{"link": link, "token": secret}, func(p *page) { p.line("%s", link) })
		}),
	}, &cobra.Command{
		Use: "list", Short: "List the tokens", Args: cobra.NoArgs, RunE: a.withKeyring(a.listTokens),
	}, &cobra.Command{
		Use: "revoke NAME", Short: "Revoke a token, at once", Args: cobra.ExactArgs(1),
		RunE: a.withKeyring(func(keys access.Keyring, args []string) error {
			if err := keys.Revoke(args[0]); err != nil {
				return err
			}
			return a.print(map[string]string{"revoked": args[0]}, func(p *page) { p.line("Revoked %s.", args[0]) })
		}),
	})
	return command
}

func (a *app) withKeyring(run func(access.Keyring, []string) error) func(*cobra.Command, []string) error {
	return a.withEngine(func(_ context.Context, e *engine.Engine, args []string) error {
		return run(access.KeyringOf(e.IndexDir()), args)
	})
}

func (a *app) listTokens(keys access.Keyring, _ []string) error {
	tokens, err := keys.Tokens()
	if err != nil {
		return err
	}
	rows := []string{"name\tmay\tmade\tin"}
	for i, t := range tokens {
		may := map[bool]string{false: "read", true: "write"}[t.Write]
		tokens[i].Hash, tokens[i].Secret, rows = "", "", append(rows, fmt.Sprintf("%s\t%s\t%s\t%s", t.Name, may, t.Created.Format(time.DateOnly), cmp.Or(strings.Join(t.In, ", "), "everything")))
	}
	return a.print(map[string]any{"tokens": tokens, "folder": keys.Folder}, func(p *page) {
		p.table(rows...)
		p.line("\nTokens, the audit log and corrections are in %s", keys.Folder)
	})
}

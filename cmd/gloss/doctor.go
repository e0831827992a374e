package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/cmd/gloss/internal/doctor"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check this machine, the models and the index, and recommend a profile",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := a.modelConfig()
			if err != nil {
				return err
			}
			report, err := doctor.Examine(command.Context(), config, a.engineOptions())
			if err != nil {
				return usageError{err}
			}
			err = a.print(report, func(p *page) {
				for _, f := range report.Findings {
					if p.line("%-8s %-11s %s", f.State, f.Name, f.Detail); f.Remedy != "" {
						p.line("%-20s → %s", "", f.Remedy)
					}
				}
			})
			if err == nil && slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.State == doctor.Problem }) {
				return errors.New("a problem keeps Gloss from answering; its remedy is above")
			}
			return err
		},
	}
}

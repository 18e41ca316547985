package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/terraform"
)

const terraformRules = 100

// measureTerraform has the provider and then Terraform make the same forwarding rules on one simulator.
func measureTerraform(ctx context.Context, b *bench) error {
	return b.inSandbox(ctx, sandbox.Options{OperationTime: quickOperation, RateLimit: gcpRequestsPerMinute}, func(ctx context.Context, s *sandbox.Sandbox) error {
		l, err := newLoad(ctx, s, forwardingRules(terraformRules, 1))
		if err != nil {
			return err
		}
		dir := filepath.Join(filepath.Dir(s.Env.ControlKubeconfig), "terraform")
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		workspace, err := terraform.New(ctx, terraform.Options{
			Dir: dir, Endpoint: s.Env.GCP.URL, Token: s.Env.GCP.Token, Project: sandbox.Project,
			Config: fmt.Sprintf(`
terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}
provider "google" {}
resource "google_compute_global_forwarding_rule" "rule" {
  count      = %d
  name       = "rule-${count.index}"
  target     = "projects/%s/%s"
  port_range = "80"
}`, terraformRules, sandbox.Project, stockProxy),
		})
		if err != nil {
			return err
		}
		defer workspace.Close()

		// By default Terraform works on ten at a time, which would take it several times as long.
		allAtOnce := fmt.Sprint("-parallelism=", terraformRules)
		for _, step := range []struct {
			name string
			work func() error
		}{
			{"provider/gcp-create", func() error { return l.create(ctx) }},
			{"provider/gcp-teardown", func() error { return l.delete(ctx) }},
			{"terraform/gcp-create", func() error { return workspace.Apply(ctx, allAtOnce) }},
			{"terraform/gcp-refresh", func() error { _, err := workspace.Plan(ctx, allAtOnce); return err }},
			{"terraform/gcp-teardown", func() error { return workspace.Destroy(ctx, allAtOnce) }},
		} {
			before := total(s.GCP.Control)
			if err := b.timed(s, step.name, step.work); err != nil {
				return err
			}
			b.samples.add(step.name+"/backend-requests", total(s.GCP.Control)-before)
		}
		return nil
	})
}

package oneandone

import (
	"context"
	"net/http"
	"slices"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// Update sends the next write. Servers are attached first and detached after
// the rules, so that traffic always has somewhere to go. Settings come last
// where they can, so that one that does not stick holds up nothing else.
func (c *client) Update(ctx context.Context, r request, live *Balancer) (result, error) {
	if live.State != stateActive {
		return result{}, fault.Waiting.Errorf("the load balancer is %s, and can be changed only while it is ACTIVE", live.State)
	}
	if err := c.Validate(r, live); err != nil {
		return result{}, err
	}
	description, err := markedDescription(r.Want.Description, r.Mark)
	if err != nil {
		return result{}, err
	}
	if r.SetMark {
		return c.change(ctx, "mark the load balancer", live, http.MethodPut, "", settings{Description: description})
	}

	attach, detach := planMembers(r, live)
	rules := planRules(r.Want.Rules, live.Rules)
	switch {
	case len(attach) > 0:
		return c.attach(ctx, live, attach)
	case checkBlocks(live.HealthCheckTest, r.Want.Rules):
		return c.updateSettings(ctx, r.Want, description, live)
	case len(rules.add) > 0:
		return c.change(ctx, "add rules", live, http.MethodPost, "/rules", newRules{Rules: rules.add})
	case rules.remove != nil:
		return c.change(ctx, "remove a rule", live, http.MethodDelete, "/rules"+rest.Segment(rules.remove.ID), nil)
	case len(detach) > 0:
		return c.change(ctx, "detach "+detach[0].IP, live, http.MethodDelete, "/server_ips"+rest.Segment(detach[0].ID), nil)
	}
	return c.updateSettings(ctx, r.Want, description, live)
}

// Validate makes the checks of Create and Update that need no request.
func (c *client) Validate(r request, _ *Balancer) error {
	if len(r.Want.Rules) == 0 {
		return fault.Invalid.Errorf("rules: a load balancer needs at least one")
	}
	_, err := markedDescription(r.Want.Description, r.Mark)
	return err
}

// checkBlocks reports whether a health check rules out a rule for all ports.
func checkBlocks(check string, rules []v1alpha1.Rule) bool {
	return check != checkNone && check != checkICMP && slices.ContainsFunc(rules, isAllPorts)
}

func planMembers(r request, live *Balancer) (attach []string, detach []member) {
	if !r.Changed.Has("serverIps") {
		return nil, nil
	}
	attach = slices.Clone(r.Want.ServerIPs)
	for _, m := range live.ServerIPs {
		if i := slices.Index(attach, canonicalAddress(m.IP)); i >= 0 {
			attach = slices.Delete(attach, i, i+1)
		} else {
			detach = append(detach, m)
		}
	}
	return attach, detach
}

func (c *client) attach(ctx context.Context, live *Balancer, addresses []string) (result, error) {
	ips, err := c.directory.findServerIPs(ctx, addresses)
	if err != nil {
		return result{}, err
	}
	ids := convert(ips, func(ip serverIP) string { return ip.id })
	attached, err := c.change(ctx, "attach serverIps", live, http.MethodPost, "/server_ips", newMembers{IDs: ids})
	if isNotFound(err) || fault.Of(err) == fault.Invalid {
		c.directory.forgetServerIPs(ids)
	}
	return attached, err
}

func (c *client) updateSettings(ctx context.Context, want *parameters, description string, live *Balancer) (result, error) {
	if want.Name != live.Name {
		namesake, err := c.Find(ctx, "", driver.Mark{}, want)
		if err != nil {
			return result{}, err
		}
		if namesake != nil && namesake.ID != live.ID {
			return result{}, fault.Invalid.Errorf("name: load balancer %s is named %q already: choose another name", namesake.ID, want.Name)
		}
	}
	return c.change(ctx, "change the settings", live, http.MethodPut, "", settingsFor(want, description, live))
}

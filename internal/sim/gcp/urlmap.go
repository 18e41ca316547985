package gcp

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An action names the fields in which one level of a map says where requests go.
type action struct{ service, routeAction, redirect string }

var (
	defaultAction = action{"defaultService", "defaultRouteAction", "defaultUrlRedirect"}
	ruleAction    = action{"service", "routeAction", "urlRedirect"}
)

func (a action) check(o Object, field string) error {
	destinations := len(present(o, a.service, a.redirect)) + len(present(child(o, a.routeAction), "weightedBackendServices"))
	if destinations != 1 || has(o, a.redirect) && has(o, a.routeAction) {
		return invalid(field+"."+a.service, o[a.service],
			fmt.Sprintf("Exactly one of %s, %s and %s.weightedBackendServices must be set, and a redirect excludes a route action.", a.service, a.redirect, a.routeAction))
	}
	return nil
}

// services returns where requests may go: nowhere for a redirect.
func (a action) services(o Object) []string {
	services := []string{text(o, a.service)}
	for _, weighted := range items[Object](child(o, a.routeAction), "weightedBackendServices") {
		services = append(services, text(weighted, "backendService"))
	}
	return services
}

func normalizeURLMap(d *draft) error {
	if err := defaultAction.check(d.doc, "resource"); err != nil {
		return err
	}
	matchers := map[string]Object{}
	for i, matcher := range items[Object](d.doc, "pathMatchers") {
		field, name := fmt.Sprintf("resource.pathMatchers[%d]", i), text(matcher, "name")
		if name == "" || matchers[name] != nil {
			return invalid(field+".name", name, "Each path matcher needs a name of its own.")
		}
		matchers[name] = matcher
		if err := checkPathMatcher(matcher, field); err != nil {
			return err
		}
	}
	hosts := map[string]Object{}
	for i, rule := range items[Object](d.doc, "hostRules") {
		field, matcher := fmt.Sprintf("resource.hostRules[%d]", i), matchers[text(rule, "pathMatcher")]
		if matcher == nil {
			return invalid(field+".pathMatcher", rule["pathMatcher"], "The path matcher does not exist.")
		}
		for _, host := range items[string](rule, "hosts") {
			if hosts[host] != nil {
				return invalid(field+".hosts", host, "Duplicate host.")
			}
			hosts[host] = matcher
		}
	}
	for _, test := range items[Object](d.doc, "tests") {
		if services, decided := route(d.doc, hosts, test); decided && has(test, "service") && !slices.Contains(services, text(test, "service")) {
			return refusal(http.StatusBadRequest, "invalid", "Invalid value for field 'resource.tests': ''. Test failure: Expect URL '%s%s' to map to service '%s', but actually mapped to '%s'.",
				text(test, "host"), text(test, "path"), text(test, "service"), strings.Join(services, " "))
		}
	}
	return nil
}

func checkPathMatcher(matcher Object, field string) error {
	if has(matcher, "pathRules") && has(matcher, "routeRules") {
		return invalid(field+".routeRules", nil, "Only one of pathRules and routeRules may be set.")
	}
	for _, key := range []string{"pathRules", "routeRules"} {
		priorities := map[float64]bool{}
		for i, rule := range items[Object](matcher, key) {
			at, priority := fmt.Sprintf("%s.%s[%d]", field, key, i), number(rule, "priority")
			if key == "routeRules" && priorities[priority] {
				return invalid(at+".priority", priority, "Route rules must have different priorities.")
			}
			priorities[priority] = true
			if err := ruleAction.check(rule, at); err != nil {
				return err
			}
		}
	}
	return defaultAction.check(matcher, field)
}

// route finds the services that a test's request reaches. It gives up on a
// match rule that looks at more than the path.
func route(urlMap Object, hosts map[string]Object, test Object) (services []string, decided bool) {
	matcher := bestMatch(hosts, func(pattern string) bool {
		matched, _ := path.Match(pattern, text(test, "host")) // A malformed pattern matches nothing.
		return matched
	})
	if matcher == nil {
		return defaultAction.services(urlMap), true
	}
	requested, _, _ := strings.Cut(text(test, "path"), "?")
	paths := map[string]Object{}
	for _, rule := range items[Object](matcher, "pathRules") {
		for _, pattern := range items[string](rule, "paths") {
			paths[pattern] = rule
		}
	}
	if rule := bestMatch(paths, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return pattern == requested || isPrefix && strings.HasPrefix(requested, prefix)
	}); rule != nil {
		return ruleAction.services(rule), true
	}

	rules := items[Object](matcher, "routeRules")
	slices.SortFunc(rules, func(a, b Object) int { return cmp.Compare(number(a, "priority"), number(b, "priority")) })
	for _, rule := range rules {
		matches := items[Object](rule, "matchRules")
		for _, match := range matches {
			if flag(match, "ignoreCase") || len(present(match, "headerMatches", "queryParameterMatches", "metadataFilters", "pathTemplateMatch")) > 0 {
				return nil, false
			}
		}
		if len(matches) == 0 || slices.ContainsFunc(matches, func(match Object) bool { return matchesPath(match, requested) }) {
			return ruleAction.services(rule), true
		}
	}
	return defaultAction.services(matcher), true
}

// bestMatch prefers the longest pattern, and an exact one to a wildcard.
func bestMatch(candidates map[string]Object, matches func(pattern string) bool) Object {
	var best Object
	bestScore := -1
	for pattern, candidate := range candidates {
		score := 2*len(pattern) - 3*strings.Count(pattern, "*")
		if (best == nil || score > bestScore) && matches(pattern) {
			best, bestScore = candidate, score
		}
	}
	return best
}

func matchesPath(match Object, requested string) bool {
	switch {
	case text(match, "fullPathMatch") != "":
		return requested == text(match, "fullPathMatch")
	case text(match, "regexMatch") != "":
		matched, _ := regexp.MatchString("^(?:"+text(match, "regexMatch")+")$", requested) // A malformed pattern matches nothing.
		return matched
	default:
		return strings.HasPrefix(requested, text(match, "prefixMatch"))
	}
}

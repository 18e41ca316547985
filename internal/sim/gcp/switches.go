package gcp

import "github.com/provider-traffic/provider-traffic/internal/sim/control"

// Switches, all off at first. Except for the first two, each is the other
// answer to a question that Google's documents and the recordings leave open.
// docs/simulators.md describes them.
const (
	NoReferentChecks = "no-referent-checks"
	SmallPages       = "small-pages"

	BlankIAPClientID      = "blank-iap-client-id"
	DottedDomains         = "dotted-domains"
	DropInvalidEnums      = "drop-invalid-enums"
	EmptyItems            = "empty-items"
	EndpointPortOmitted   = "endpoint-port-omitted"
	ExpandIPv6            = "expand-ipv6"
	HideUntilInserted     = "hide-until-inserted"
	LateAlreadyExists     = "late-already-exists"
	NeighboursNotReady    = "neighbours-not-ready"
	NoHealthCheckDefaults = "no-health-check-defaults"
	NoRuleDefaults        = "no-rule-defaults"
	OmitDisabledLogConfig = "omit-disabled-log-config"
	OmitIPVersion         = "omit-ip-version"
	PartialGroupLinks     = "partial-group-links"
	ProxyPatchIgnores     = "proxy-patch-ignores"
	PSCSetTarget          = "psc-set-target"
	PutKeepsOmitted       = "put-keeps-omitted"
	ReleaseOnDelete       = "release-on-delete"
	ReorderSets           = "reorder-sets"
	RequestIDForgets      = "request-id-forgets"
	ReservedIPOnly        = "reserved-ip-only"
	SetLabelsMerges       = "set-labels-merges"
	SortCertificates      = "sort-certificates"
	StandardTierProject   = "standard-tier-project"
	WaitReturnsEarly      = "wait-returns-early"
)

func switchDefaults() map[string]bool {
	defaults := map[string]bool{}
	for _, name := range []string{
		NoReferentChecks, SmallPages, BlankIAPClientID, DottedDomains, DropInvalidEnums, EmptyItems,
		EndpointPortOmitted, ExpandIPv6, HideUntilInserted, LateAlreadyExists, NeighboursNotReady,
		NoHealthCheckDefaults, NoRuleDefaults, OmitDisabledLogConfig, OmitIPVersion, PartialGroupLinks,
		ProxyPatchIgnores, PSCSetTarget, PutKeepsOmitted, ReleaseOnDelete, ReorderSets, RequestIDForgets,
		ReservedIPOnly, SetLabelsMerges, SortCertificates, StandardTierProject, WaitReturnsEarly,
	} {
		defaults[name] = false
	}
	return defaults
}

// Faults that only this backend has.
const (
	// Forbidden answers 403, naming the missing IAM permission.
	Forbidden control.FaultKind = "forbidden"
	// APIDisabled answers 403 accessNotConfigured.
	APIDisabled control.FaultKind = "api-disabled"
	// OrganizationPolicy answers a write with the 412 that no retry cures.
	OrganizationPolicy control.FaultKind = "organization-policy"
	// OperationHangs keeps a write's operation RUNNING until FinishOperations.
	OperationHangs control.FaultKind = "operation-hangs"
)

var faultKinds = []control.FaultKind{
	control.StaleList, control.ShortList, control.OperationFails, control.OperationExpires,
	Forbidden, APIDisabled, OrganizationPolicy, OperationHangs,
}

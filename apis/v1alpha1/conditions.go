package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Reasons for Synced=False, besides Crossplane's ReconcileError and ReconcilePaused.
const (
	// ReasonNotOwned: the name is taken by an object that does not carry this resource's mark.
	ReasonNotOwned xpv2.ConditionReason = "NotOwned"
	// ReasonNotAllowed: the provider config does not permit what the resource asks for.
	ReasonNotAllowed xpv2.ConditionReason = "NotAllowed"
	// ReasonConfigTerminating: the provider config or its Secret is being deleted, and takes no new resource.
	ReasonConfigTerminating xpv2.ConditionReason = "ConfigTerminating"
	// ReasonIdentityChanged: the external name or the config now points away from the bound object.
	ReasonIdentityChanged xpv2.ConditionReason = "IdentityChanged"
	// ReasonReplacementRequired: a field changed that the backend cannot update.
	ReasonReplacementRequired xpv2.ConditionReason = "ReplacementRequired"
	// ReasonContested: a write does not stick, or someone keeps undoing it.
	ReasonContested xpv2.ConditionReason = "Contested"
	// ReasonWaiting: something else has to happen first. The message says what.
	ReasonWaiting xpv2.ConditionReason = "Waiting"
	// ReasonThrottled: the backend asked for a pause.
	ReasonThrottled xpv2.ConditionReason = "Throttled"
	// ReasonOperationOverdue: the backend has been working on a change for too long.
	ReasonOperationOverdue xpv2.ConditionReason = "OperationOverdue"
)

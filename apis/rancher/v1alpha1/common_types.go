package v1alpha1

// Metadata is what an entry and a provider have in common.
type Metadata struct {
	// Labels to set on the object in Rancher. Labels that others add are kept.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.contains('cattle.io/'))",message="keys that contain cattle.io/ belong to Rancher, which does not let them change: use another prefix"
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations to set on the object in Rancher. Annotations that others add are kept.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.contains('cattle.io/'))",message="keys that contain cattle.io/ belong to Rancher, which does not let them change: use another prefix"
	// +kubebuilder:validation:XValidation:rule="!('traffic.crossplane.io/owner' in self)",message="traffic.crossplane.io/owner is the provider's own mark: remove it"
	Annotations map[string]string `json:"annotations,omitempty"`

	// Members are the users and groups that have access besides the creator, in any order.
	// Leave it unset to manage them in Rancher. An empty list removes them all.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Members []Member `json:"members,omitzero"`
}

// A Member gives one user or group access to an object.
// +kubebuilder:validation:XValidation:rule="has(self.userPrincipalId) != has(self.groupPrincipalId)",message="set exactly one of userPrincipalId and groupPrincipalId"
type Member struct {
	// UserPrincipalID names a user, such as local://u-abcde.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	UserPrincipalID string `json:"userPrincipalId,omitempty"`

	// GroupPrincipalID names a group, such as github_team://1234.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	GroupPrincipalID string `json:"groupPrincipalId,omitempty"`

	// AccessType is the member's role. Only an owner may edit the object.
	// +kubebuilder:validation:Enum=owner;member;read-only
	AccessType string `json:"accessType"`
}

// Record is what Rancher itself notes about an object.
type Record struct {
	// ID is the object's id in Rancher: cattle-global-data:<name>.
	ID string `json:"id,omitempty"`

	// UUID tells the object apart from an earlier one of the same name.
	UUID string `json:"uuid,omitempty"`

	// CreatorID is the Rancher user who created the object.
	CreatorID string `json:"creatorId,omitempty"`

	// Created is when the object was created, in RFC 3339 form.
	Created string `json:"created,omitempty"`
}

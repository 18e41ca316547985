package v1alpha1

// Common returns the fields that the observations of all kinds share.
func (o *ObjectObservation) Common() *ObjectObservation { return o }

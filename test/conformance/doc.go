// Package conformance checks the simulators and the clients against API traffic
// that other projects recorded. Its tests are skipped unless SHARED names the
// folder that holds the recordings, as it does under make replay.
package conformance

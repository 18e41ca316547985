package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/prometheus/procfs"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

const mebibyte = 1 << 20

// usage is what the operating system says of a process.
type usage struct{ cpuSeconds, peakMiB float64 }

func usageOf(pid int) (usage, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return usage{}, err
	}
	stat, statErr := process.Stat()
	status, statusErr := process.NewStatus()
	return usage{cpuSeconds: stat.CPUTime(), peakMiB: float64(status.VmHWM) / mebibyte}, errors.Join(statErr, statusErr)
}

// awaitIdle returns once a process has used next to no processor time for a while.
func awaitIdle(ctx context.Context, pid int) error {
	// The provider counts a config's users two seconds after the last change.
	const quiet, negligible = 2500 * time.Millisecond, 0.1
	for before := -1.0; ; {
		now, err := usageOf(pid)
		if err != nil || now.cpuSeconds-before < negligible {
			return err
		}
		before = now.cpuSeconds
		if err := sleep(ctx, quiet); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}

// requests counts what reached the API servers. A watch is a read.
type requests struct{ reads, writes float64 }

// auditedRequests counts the provider's requests since both servers started.
func auditedRequests(s *sandbox.Sandbox) (total requests, err error) {
	for _, cluster := range []*sandbox.Cluster{s.Control, s.Target} {
		if err := total.addLog(cluster.AuditLog); err != nil {
			return total, err
		}
	}
	return total, nil
}

func (r *requests) addLog(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for lines := json.NewDecoder(file); ; {
		var event struct {
			Verb, Stage string
			User        struct{ Username string }
		}
		if err := lines.Decode(&event); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch {
		case event.User.Username != sandbox.ProviderUser:
		case event.Verb == "watch" && event.Stage != "ResponseStarted":
		case event.Verb == "watch" || event.Verb == "get" || event.Verb == "list":
			r.reads++
		default:
			r.writes++
		}
	}
}

// phase times some work, and records what it cost the process that pid returns, up to when that is idle again.
func (b *bench) phase(ctx context.Context, s *sandbox.Sandbox, name string, pid func() int, work func() error) error {
	first := pid()
	used, usageErr := usageOf(first)
	sent, auditErr := auditedRequests(s)
	if err := errors.Join(usageErr, auditErr, b.timed(s, name, work)); err != nil {
		return err
	}
	if pid() != first {
		used = usage{}
	}
	if err := awaitIdle(ctx, pid()); err != nil {
		return err
	}
	usedNow, usageErr := usageOf(pid())
	sentNow, auditErr := auditedRequests(s)
	b.samples.add(name+"/cpu-seconds", usedNow.cpuSeconds-used.cpuSeconds)
	b.samples.add(name+"/peak-mib", usedNow.peakMiB)
	b.samples.add(name+"/writes", sentNow.writes-sent.writes)
	b.samples.add(name+"/reads", sentNow.reads-sent.reads)
	return errors.Join(usageErr, auditErr)
}

// timed records how long some work takes, and the processor time that it costs the API servers.
func (b *bench) timed(s *sandbox.Sandbox, name string, work func() error) error {
	before, err := serverSeconds(s)
	if err != nil {
		return err
	}
	began := time.Now()
	if err := work(); err != nil {
		return err
	}
	b.samples.add(name+"/seconds", time.Since(began).Seconds())
	after, err := serverSeconds(s)
	b.samples.add(name+"/server-cpu-seconds", after-before)
	return err
}

func serverSeconds(s *sandbox.Sandbox) (float64, error) {
	control, controlErr := usageOf(s.Control.PID)
	target, targetErr := usageOf(s.Target.PID)
	return control.cpuSeconds + target.cpuSeconds, errors.Join(controlErr, targetErr)
}

package rancher

// Entries returns a copy of every entry, sorted by name.
func (s *Simulator) Entries() []Entry { return s.entries.copies() }

// Providers returns a copy of every provider, sorted by name.
func (s *Simulator) Providers() []Provider { return s.providers.copies() }

// Entry returns a copy of one entry.
func (s *Simulator) Entry(name string) (Entry, bool) { return s.entries.copyOf(name) }

// Provider returns a copy of one provider.
func (s *Simulator) Provider(name string) (Provider, bool) { return s.providers.copyOf(name) }

// EditEntry changes an entry behind the API, as Rancher's controllers do when they fill its status.
// It reports whether the entry exists.
func (s *Simulator) EditEntry(name string, change func(*Entry)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries.edit(idOf(name), change)
}

// SetMissing says whether a project or a multi-cluster app is missing.
func (s *Simulator) SetMissing(id string, missing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.missing[id] = missing
}

// RefusedDeletes counts the attempts to delete a provider that was in use.
func (s *Simulator) RefusedDeletes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusedDeletes
}

func (s *store[T]) copies() []T {
	s.sim.mu.Lock()
	defer s.sim.mu.Unlock()
	objects := s.visible(admin, s.records)
	for i := range objects {
		objects[i] = clone(objects[i])
	}
	return objects
}

func (s *store[T]) copyOf(name string) (T, bool) {
	s.sim.mu.Lock()
	defer s.sim.mu.Unlock()
	r, ok := s.lookup(idOf(name))
	return clone(r.object), ok
}

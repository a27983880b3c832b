package loop

import "sync"

// Size is how many items one transaction may take. It halves when one overruns, and doubles again as they pass.
type Size struct {
	mu          sync.Mutex
	most, limit int
	passes      int
}

// passesToGrow keeps a lasting cause from spoiling every other transaction.
const passesToGrow = 4

// NewSize starts at the most.
func NewSize(most int) *Size { return &Size{most: most, limit: most} }

// Limit returns the present size.
func (s *Size) Limit() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limit
}

// Overran notes that so many were too many.
func (s *Size) Overran(items int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit = max(1, min(s.limit, items/2))
	s.passes = 0
}

// Passed notes that so many went through.
func (s *Size) Passed(items int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if items < s.limit {
		return
	}
	s.passes++
	if s.passes >= passesToGrow {
		s.limit = min(s.most, 2*s.limit)
		s.passes = 0
	}
}

// Note is Passed or Overran, by a transaction's result.
func (s *Size) Note(items int, err error) {
	if err == nil {
		s.Passed(items)
	} else {
		s.Overran(items)
	}
}

package console

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/store/control"
)

const (
	// signOutsFresh is how long another copy of the console may go on accepting a session that was ended.
	signOutsFresh = 5 * time.Second
	// signOutsLimit bounds each use of the databases, since signing in must work without them.
	signOutsLimit = 2 * time.Second
)

// signOuts knows which sessions were ended. The databases carry that to other copies, and over a restart.
type signOuts struct {
	deployment *admin.Deployment

	reading sync.Mutex
	readAt  time.Time

	mu    sync.Mutex
	until map[uuid.UUID]time.Time
}

// add ends a session here in any case. The error says that no database took it.
func (s *signOuts) add(ctx context.Context, ended control.SignOut) error {
	s.remember(ended)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), signOutsLimit)
	defer cancel()
	return s.deployment.SaveSignOut(ctx, ended)
}

func (s *signOuts) has(ctx context.Context, session uuid.UUID) bool {
	s.refresh(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, ended := s.until[session]
	return ended
}

func (s *signOuts) refresh(ctx context.Context) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if time.Since(s.readAt) < signOutsFresh {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), signOutsLimit)
	defer cancel()
	stored, _ := s.deployment.SignOuts(ctx) // the page says which databases are down
	s.remember(stored...)
	s.readAt = time.Now()
}

func (s *signOuts) remember(ended ...control.SignOut) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.until, func(_ uuid.UUID, until time.Time) bool { return time.Now().After(until) })
	for _, e := range ended {
		s.until[e.Session] = e.Until
	}
}

package stripe

// Lapse ends a hold that was never captured, as Stripe does after some days.
func (s *Server) Lapse(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.shop.intents[id]; i.Status == Held {
		i.Status = Canceled
	}
}

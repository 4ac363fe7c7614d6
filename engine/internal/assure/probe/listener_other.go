//go:build !linux

package probe

// descriptor is empty, as only Linux says cheaply who holds a port.
type descriptor struct{}

func (s *service) checkHoldsPort() error {
	if s.hasEnded() {
		return errNotListening
	}
	return nil
}

func (*service) hasRival() bool { return false }

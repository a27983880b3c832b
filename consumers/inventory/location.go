package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/events"
)

// ErrUnknownLocation says that a message names a location which was never added. Nothing is stored for it.
var ErrUnknownLocation = errors.New("there is no location")

// Site is how a location stands. New orders prefer the lowest priority, and take nothing from one that is closed.
type Site struct {
	Location events.Location
	Priority int64
	Closed   bool
}

// priorityStep leaves room to put a location between two others.
const priorityStep = 10

// sites returns the shop's locations.
func (s State) sites() []Site {
	if len(s.Sites) == 0 {
		return []Site{{Location: events.DefaultLocation, Priority: priorityStep}}
	}
	return s.Sites
}

func (s State) site(location events.Location) (_ Site, found bool) {
	for _, site := range s.sites() {
		if site.Location == location {
			return site, true
		}
	}
	return Site{}, false
}

// require fails for the first location that the shop lacks.
func (s State) require(locations ...events.Location) error {
	for _, location := range locations {
		if _, found := s.site(location.OrDefault()); !found {
			return fmt.Errorf("%w %q", ErrUnknownLocation, location)
		}
	}
	return nil
}

// withSite adds or replaces a site, in a list of its own that is sorted by priority.
func withSite(sites []Site, site Site) []Site {
	sites = slices.DeleteFunc(slices.Clone(sites), func(other Site) bool { return other.Location == site.Location })
	sites = append(sites, site)
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Location, b.Location))
	})
	return sites
}

// setLocation adds or changes a location, once for its reference.
func (s State) setLocation(m events.SetLocation) (Change, error) {
	if s.locationWasSet {
		return Change{}, events.ErrRepeat
	}
	sites := s.sites()
	site, found := s.site(m.Location)
	switch {
	case found:
	case !m.Add:
		return Change{}, s.require(m.Location)
	case len(sites) >= events.MaxLocations:
		return Change{}, fmt.Errorf("the shop has reached the limit of %d locations", events.MaxLocations)
	default:
		site.Priority = min(sites[len(sites)-1].Priority+priorityStep, events.MaxPriority)
	}
	set := events.LocationSet{
		Reference: m.Reference, Location: m.Location, Priority: site.Priority, Closed: site.Closed, By: m.By,
	}
	if m.Priority != nil {
		set.Priority = *m.Priority
	}
	if m.Closed != nil {
		set.Closed = *m.Closed
	}
	return Change{locationSet: &set, Out: set}, nil
}

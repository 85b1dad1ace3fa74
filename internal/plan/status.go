package plan

import (
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/site"
)

// Status is what is known of one vehicle.
type Status struct {
	// Telemetry is the last received. Its State is empty if there has been none.
	fleet.Telemetry
	Age    time.Duration
	LinkUp bool
	// Route is the work under way.
	Route []Step
}

// Heard reports whether the vehicle has ever reported.
func (s Status) Heard() bool { return s.State != "" }

// Fresh reports whether the vehicle's telemetry can be relied on.
func (s Status) Fresh() bool { return s.Heard() && s.Age <= s.FreshFor() }

// Situation is a copy of all that the commander knows, for those who may only look.
type Situation struct {
	Site     *site.Site
	Vehicles map[string]Status
	// Last is the latest news of each vehicle's commands.
	Last map[string]Report
	// Searches are in the order in which they were last worked on.
	Searches []Search
}

// WayHome estimates how long a vehicle takes to get home and land.
func WayHome(v site.Vehicle, from fleet.Pose, home geo.Point) time.Duration {
	return Step{From: from, To: fleet.Pose{Point: home}, CruiseMPS: v.SpeedMPS}.Duration()
}

// Charge is the percentage that some time uses. It is taken to fall evenly, so the reserve must cover wind and load.
func Charge(v site.Vehicle, length time.Duration) float64 {
	return 100 * length.Minutes() / v.EnduranceMin
}

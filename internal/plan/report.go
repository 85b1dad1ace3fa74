package plan

// Kind is what a report is about.
type Kind string

// The kinds of report.
const (
	Accepted      Kind = "accepted"
	Rejected      Kind = "rejected"
	Done          Kind = "done"
	Failed        Kind = "failed"
	Unknown       Kind = "unknown"
	NotStopped    Kind = "not_stopped"
	SequenceEnded Kind = "sequence_ended"
	Lapsed        Kind = "lapsed"
	Endangered    Kind = "endangered" // a reload made work under way unsafe
	Unrecorded    Kind = "unrecorded" // the journal cannot be written
)

// Cause is why something ended, or is not known. The journal records it.
type Cause string

// The causes.
const (
	NoReply    Cause = "no_reply"
	Overdue    Cause = "overdue"
	LinkLost   Cause = "link_lost"
	Mismatch   Cause = "telemetry_disagrees"
	Failsafe   Cause = "failsafe"
	Pilot      Cause = "pilot_took_over"
	Superseded Cause = "superseded"
	Restart    Cause = "restart"
)

// Report is news that the operator must be told.
type Report struct {
	Kind     Kind
	Vehicles []string
	Step     Step
	Cause    Cause
	// Reason is in the vehicle's own words.
	Reason   string
	Findings []Finding
}

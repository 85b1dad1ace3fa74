package commander

import (
	"time"

	"voiced/internal/intent"
	"voiced/internal/plan"
)

// Request is a batch of commands, each with its vehicles and values.
type Request struct {
	Commands []intent.Command
	Text     string
	// Began is when the operator began to say it.
	Began time.Time
	// Amends is set when the commands are a corrected form of the waiting ones.
	Amends bool
}

// Confirmation is an operator's 确认.
type Confirmation struct {
	Began time.Time
	// Named are the vehicles said with it, and NeedsName says that there must be one.
	Named     []string
	NeedsName bool
	// Shown is the id of the proposal that a button stood beside. Showing it delivered it.
	Shown string
	// By is recorded in the journal.
	By string
}

// Objection is why a confirmation bound to nothing.
type Objection int

// The objections. After all but NothingWaiting, the proposal still waits.
const (
	NothingWaiting Objection = iota + 1
	NotYetHeard
	WrongVehicle
	NameNeeded
)

// Result is what a call brought about.
type Result struct {
	// Proposal is the one that now waits.
	Proposal *plan.Proposal
	// Replaced is set when an earlier proposal was cancelled.
	Replaced bool
	// Sent lists the vehicles to which something went out.
	Sent               []string
	Refusals, Warnings []plan.Finding
	// Refused are the plans that Refusals are about, and Confirmed the id of a proposal that a confirmation bound to.
	Refused   []plan.Plan
	Confirmed string
	Objection Objection
	// Change is a change to the site that has just been confirmed, for the caller to make.
	Change *plan.Confirmed

	launched []*order
}

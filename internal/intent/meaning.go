package intent

// Route is the part of voiced that a sentence belongs to.
type Route string

// The routes.
const (
	RouteCommand  Route = "robot_command"
	RouteSpatial  Route = "spatial_query"
	RouteStatus   Route = "mission_status"
	RouteChitchat Route = "chitchat"
	RouteNone     Route = "none"
)

// Tier is what understood a sentence.
type Tier string

// The tiers.
const (
	ByGrammar   Tier = "grammar"
	ByEmbedding Tier = "embedding"
	ByNone      Tier = "none"
)

// Outcome is what a sentence amounts to.
type Outcome string

// The outcomes.
const (
	OutcomeCommand Outcome = "command"
	OutcomeQuery   Outcome = "query"
	OutcomeChat    Outcome = "chat"
	OutcomeConfirm Outcome = "confirm"
	OutcomeCancel  Outcome = "cancel"
	OutcomeRepeat  Outcome = "repeat"
	OutcomeAsk     Outcome = "ask"
	OutcomeNone    Outcome = "none"
)

// Why is the reason that a sentence was not taken as a command.
type Why string

// The reasons.
const (
	WhyNoSpeech       Why = "no_speech"
	WhyTooLong        Why = "too_long"
	WhyNegated        Why = "negated"
	WhyQuestion       Why = "question"
	WhyAcknowledged   Why = "acknowledgement"
	WhyUnknownVehicle Why = "unknown_vehicle"
	WhyUnknownPlace   Why = "unknown_place"
	WhyDoubtfulNumber Why = "doubtful_number"
	WhyAmbiguous      Why = "ambiguous"
	WhyIncomplete     Why = "incomplete"
	WhyUnmatched      Why = "unmatched"
)

// Meaning is one utterance, understood without context.
type Meaning struct {
	Text     string    `json:"text"`
	Route    Route     `json:"route"`
	By       Tier      `json:"by"`
	Outcome  Outcome   `json:"outcome"`
	Commands []Command `json:"commands,omitempty"`
	// Named lists the vehicles that a confirmation names.
	Named []string `json:"named,omitempty"`
	// Amends is set when the utterance corrects an earlier one.
	Amends  bool `json:"amends,omitempty"`
	Missing Slot `json:"missing,omitempty"`
	Why     Why  `json:"why,omitempty"`
	// Words are the ones that Why is about.
	Words string `json:"words,omitempty"`
	// Confidence is the router's, from 0 to 1.
	Confidence float64 `json:"confidence,omitempty"`
	// Millis is the time that each stage took, and their "total".
	Millis map[string]float64 `json:"ms"`

	// Fragment holds values spoken with no action, which may answer a question or amend a proposal.
	Fragment *Command `json:"-"`
}

// Holds returns the vehicles that the utterance stops, which are none if it stops all, and whether it stops any.
func (m Meaning) Holds() (vehicles []string, holds bool) {
	if m.Outcome != OutcomeCommand {
		return nil, false
	}
	for _, command := range m.Commands {
		if command.Action == Hold {
			if len(command.Vehicles) == 0 || command.Everyone {
				return nil, true
			}
			vehicles = append(vehicles, command.Vehicles...)
		}
	}
	return vehicles, len(vehicles) > 0
}

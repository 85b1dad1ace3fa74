package intent

// Route is the part of voiced that a sentence belongs to.
type Route string

// The routes.
const (
	RouteCommand  Route = "robot_command"
	RouteSpatial  Route = "spatial_query"
	RouteStatus   Route = "mission_status"
	RouteChitchat Route = "chitchat"
	RouteHandbook Route = "handbook"
	RouteRecord   Route = "record"
	RouteNavigate Route = "navigate"
	RouteSite     Route = "site"
	RouteNone     Route = "none"
)

// Tier is what understood a sentence.
type Tier string

// The tiers.
const (
	ByGrammar   Tier = "grammar"
	ByEmbedding Tier = "embedding"
	ByLLM       Tier = "llm"
	ByNone      Tier = "none"
)

// Outcome is what a sentence amounts to.
type Outcome string

// The outcomes.
const (
	OutcomeCommand  Outcome = "command"
	OutcomeQuery    Outcome = "query"
	OutcomeRecord   Outcome = "record"
	OutcomeSite     Outcome = "site"
	OutcomeNavigate Outcome = "navigate"
	OutcomeChat     Outcome = "chat"
	OutcomeConfirm  Outcome = "confirm"
	OutcomeCancel   Outcome = "cancel"
	OutcomeRepeat   Outcome = "repeat"
	OutcomeAsk      Outcome = "ask"
	OutcomeNone     Outcome = "none"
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
	WhyUnsupported    Why = "unsupported"
	WhyUnsure         Why = "unsure"
	WhyUnmatched      Why = "unmatched"
)

// Meaning is one utterance, understood without context.
type Meaning struct {
	Text     string      `json:"text"`
	Route    Route       `json:"route"`
	By       Tier        `json:"by"`
	Outcome  Outcome     `json:"outcome"`
	Commands []Command   `json:"commands,omitempty"`
	Query    *Query      `json:"query,omitempty"`
	Records  []Record    `json:"records,omitempty"`
	Site     *SiteChange `json:"site,omitempty"`
	// View is the one that a navigation asks for.
	View string `json:"view,omitempty"`
	// Named lists the vehicles that a confirmation names.
	Named []string `json:"named,omitempty"`
	// Amends is set when the utterance corrects an earlier one.
	Amends  bool `json:"amends,omitempty"`
	Missing Slot `json:"missing,omitempty"`
	Why     Why  `json:"why,omitempty"`
	// Words are the ones that Why is about.
	Words string `json:"words,omitempty"`
	// Heard is the recogniser's free reading, if Text is another that was steered towards the grammar.
	Heard string `json:"heard,omitempty"`
	// Confidence is the router's, from 0 to 1.
	Confidence float64 `json:"confidence,omitempty"`
	// Millis is the time that each stage took, and their "total".
	Millis map[string]float64 `json:"ms"`

	// Fragment holds values spoken with no action, which may answer a question or amend a proposal.
	Fragment *Command `json:"-"`
}

// Acts reports whether the utterance can make a vehicle do something.
func (m Meaning) Acts() bool { return m.Outcome == OutcomeCommand || m.Outcome == OutcomeConfirm }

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

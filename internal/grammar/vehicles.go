package grammar

import (
	"slices"
	"strings"

	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/site"
)

// mention is one way of naming vehicles, such as 一二号机, 猎鹰 or 所有无人机.
type mention struct {
	numbers  []string
	alias    string
	kind     site.Kind
	everyone bool
	excepted bool
}

// objection is why a sentence that fits a pattern still cannot be taken.
type objection struct {
	why   intent.Why
	words string
}

// resolve fills in a command's vehicles.
func resolve(s *site.Site, mentions []mention, command *intent.Command) *objection {
	var chosen, excepted []string
	for _, m := range mentions {
		ids, problem := m.vehicles(s, command.Action)
		switch {
		case problem != nil:
			return problem
		case m.excepted && len(ids) > 0:
			excepted = append(excepted, ids...)
		case len(ids) == 0 && len(mentions) > 1:
			return &objection{why: intent.WhyAmbiguous}
		case len(ids) == 0:
			command.Kind = string(m.kind)
		default:
			chosen, command.Everyone = append(chosen, ids...), command.Everyone || m.everyone
		}
	}
	command.Vehicles = s.VehicleIDs(func(v site.Vehicle) bool { return slices.Contains(chosen, v.ID) && !slices.Contains(excepted, v.ID) })
	if len(excepted) > 0 {
		command.Everyone = false
		if len(command.Vehicles) == 0 {
			return &objection{why: intent.WhyAmbiguous}
		}
	}
	return nil
}

// vehicles gives none for a bare kind of which the site has several.
func (m mention) vehicles(s *site.Site, action intent.Action) ([]string, *objection) {
	if m.alias != "" {
		return []string{m.alias}, nil
	}
	if len(m.numbers) == 0 {
		// A drone whose protocol cannot land it stays in 全体降落, so that the operator is told.
		ids := s.VehicleIDs(func(v site.Vehicle) bool {
			return v.Kind == m.kind || m.kind == "" && (v.Takes(action) || v.Can(action) && action.IsRecovery())
		})
		// A group leaves out what another box commands, unless it is only being asked about.
		if own := s.VehicleIDs(func(v site.Vehicle) bool { return !v.Watch && slices.Contains(ids, v.ID) }); action != "" && len(own) > 0 {
			ids = own
		}
		switch {
		case len(ids) == 0:
			return nil, &objection{why: intent.WhyUnknownVehicle}
		case len(ids) > 1 && !m.everyone:
			return nil, nil
		}
		return ids, nil
	}
	var ids []string
	for _, spoken := range m.numbers {
		found, problem := m.numbered(s, spoken)
		if problem != nil {
			return nil, problem
		}
		ids = append(ids, found...)
	}
	return ids, nil
}

func (m mention) numbered(s *site.Site, spoken string) ([]string, *objection) {
	find := func(text string) []string {
		number, ok := numeral.Parse(text)
		return s.VehicleIDs(func(v site.Vehicle) bool { return ok && v.Kind == m.kind && float64(v.Number) == number })
	}
	whole, parts := find(spoken), []string{spoken}
	if numeral.IsDigitByDigit(spoken) && !numeral.IsRadio(spoken) && !strings.ContainsAny(spoken, "零〇") {
		// 一二三号机 is three drones, but 一二号机 could also be number 12.
		if len(whole) > 0 {
			return nil, &objection{intent.WhyAmbiguous, spoken + "号"}
		}
		parts = strings.Split(spoken, "")
	}
	var ids []string
	for _, part := range parts {
		found := find(part)
		if len(found) == 0 {
			return nil, &objection{intent.WhyUnknownVehicle, part + "号"}
		}
		ids = append(ids, found...)
	}
	return ids, nil
}

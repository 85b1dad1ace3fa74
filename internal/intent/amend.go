package intent

import "slices"

// Amend applies a correction, such as the end of 去一号桥，更正，二号桥, to the commands before it.
// It returns false when it is unclear what the correction refers to.
func Amend(commands []Command, correction Command) ([]Command, bool) {
	if len(commands) == 0 {
		return nil, false
	}
	commands = slices.Clone(commands)
	// The correction concerns the vehicle that it names, if that has commands, and else the last one spoken of.
	subject := commands[len(commands)-1].Vehicles
	if len(correction.Vehicles) > 0 && slices.ContainsFunc(commands, func(c Command) bool { return slices.Equal(c.Vehicles, correction.Vehicles) }) {
		subject = correction.Vehicles
	}
	var steps, fitting []int
	for i, command := range commands {
		if slices.Equal(command.Vehicles, subject) {
			steps = append(steps, i)
			if _, ok := command.Patched(correction); ok && patches(correction.Action, command.Action) {
				fitting = append(fitting, i)
			}
		}
	}
	switch {
	case len(fitting) > 0:
		last := fitting[len(fitting)-1]
		commands[last], _ = commands[last].Patched(correction)
	case correction.Action != "" && len(steps) == 1:
		replacement := correction
		if len(correction.Vehicles) == 0 && correction.Kind == "" {
			replacement.Vehicles, replacement.Kind = subject, commands[steps[0]].Kind
		}
		commands[steps[0]] = replacement
	default:
		return nil, false
	}
	if len(correction.Vehicles) > 0 {
		for _, i := range steps {
			commands[i].Vehicles = correction.Vehicles
		}
	}
	return commands, true
}

// patches reports whether a correction changes an action's values, and does not replace it.
func patches(correction, action Action) bool {
	return correction == "" || correction == action || correction == SetHeight || correction == SetSpeed
}

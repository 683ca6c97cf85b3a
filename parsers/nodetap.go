package parsers

import "strings"

// nodeTAPBlock is the state of the YAML under a "not ok" of node's.
type nodeTAPBlock struct {
	open bool
	// indent is that of the keys, and key is the latest.
	indent, key string
	// ownFailure tells a test of node's that failed from a parent of one, and from other TAP.
	ownFailure bool
}

func (r *nodeTestReader) beginTAP(result string) claim {
	_, name, named := strings.Cut(result, " - ")
	if !named || strings.Contains(name, " # TODO") {
		return pass
	}
	r.test, r.tap.open = strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(name), true
	r.keepCrash(r.test)
	return watch
}

func (r *nodeTestReader) continueTAP(text string) claim {
	block := &r.tap
	if indent, ok := strings.CutSuffix(text, "---"); ok && block.indent == "" && indent != "" {
		block.indent = indent
		return watch
	}
	entry, inside := strings.CutPrefix(text, block.indent)
	if block.indent == "" || !inside && text != "" || entry == "..." {
		r.flush()
		return pass
	}
	value, continued := strings.CutPrefix(entry, "  ")
	if !continued && entry != "" {
		block.key, value, _ = strings.Cut(entry, ": ")
		if value = nodeTAPScalar(value); value == "|-" {
			return hold
		}
	}
	switch block.key {
	case "location":
		r.at, _ = parsePlace(value)
	case "failureType":
		block.ownFailure = value != "subtestsFailed"
	case "error":
		r.failure.add(value)
	case "stack":
		r.failure.add("at " + value)
	}
	if !block.ownFailure {
		return watch
	}
	return hold
}

// nodeTAPScalar drops the quotes, of whichever kind node found free.
func nodeTAPScalar(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.Contains("'\"`", value[:1]) {
		return value[1:last]
	}
	return value
}

// Package completion completes a command line from kong's model. The shells'
// scripts know no command or flag: they hand the line back to the binary.
package completion

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Completer knows what may follow on a command line.
type Completer struct {
	Root *kong.Node
	// Gates lists the gates of a config, or of the default one. They complete a
	// flag whose placeholder is GATE, and an argument named gate or gates.
	Gates func(configFile string) []string
}

type candidate struct{ text, help string }

// position is what the words before the cursor amount to.
type position struct {
	node      *kong.Node
	awaiting  *kong.Flag // the next word is its value
	arguments int
	config    string
}

func (p *position) advance(word string) {
	name, value, joined := strings.Cut(word, "=")
	switch flag := p.flag(name); {
	case p.awaiting != nil:
		p.take(p.awaiting, word)
	case flag != nil && joined:
		p.take(flag, value)
	case flag != nil && !flag.IsBool():
		p.awaiting = flag
	case strings.HasPrefix(word, "-"):
	default:
		if i := slices.IndexFunc(p.node.Children, func(n *kong.Node) bool { return n.Name == word }); i >= 0 {
			p.node = p.node.Children[i]
		} else {
			p.arguments++
		}
	}
}

func (p *position) take(flag *kong.Flag, value string) {
	if p.awaiting = nil; flag.Name == "config" {
		p.config = value
	}
}

func (p *position) flags() []*kong.Flag { return slices.Concat(p.node.AllFlags(true)...) }

func (p *position) flag(spelling string) *kong.Flag {
	for _, flag := range p.flags() {
		if spelling == "--"+flag.Name || flag.Short != 0 && spelling == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

// complete returns what the last of words may become. The first is the program.
func (c Completer) complete(words []string) (found []candidate) {
	if len(words) < 2 {
		return nil
	}
	at, word := position{node: c.Root}, words[len(words)-1]
	for _, before := range words[1 : len(words)-1] {
		at.advance(before)
	}
	name, value, joined := strings.Cut(word, "=")
	switch positional := at.node.Positional; {
	case at.awaiting != nil:
		found = c.flagValues(at.awaiting, "", word, at.config)
	case joined && at.flag(name) != nil:
		found = c.flagValues(at.flag(name), name+"=", value, at.config)
	case strings.HasPrefix(word, "-"):
		for _, flag := range at.flags() {
			found = append(found, candidate{"--" + flag.Name, flag.Help})
		}
	case at.arguments < len(positional) || len(positional) > 0 && positional[len(positional)-1].IsCumulative():
		argument := positional[min(at.arguments, len(positional)-1)]
		found = c.values(argument, argument.Name == "gate" || argument.Name == "gates", "", at.config)
	case at.arguments == 0:
		for _, child := range at.node.Children {
			if !child.Hidden {
				found = append(found, candidate{child.Name, child.Help})
			}
		}
	}
	found = slices.DeleteFunc(found, func(f candidate) bool { return !strings.HasPrefix(f.text, word) })
	slices.SortFunc(found, func(a, b candidate) int { return strings.Compare(a.text, b.text) })
	return slices.Compact(found)
}

func (c Completer) flagValues(flag *kong.Flag, prefix, typed, config string) []candidate {
	if flag.IsSlice() {
		prefix += typed[:strings.LastIndexByte(typed, ',')+1]
	}
	return c.values(flag.Value, flag.PlaceHolder == "GATE", prefix, config)
}

func (c Completer) values(value *kong.Value, isGate bool, prefix, config string) (found []candidate) {
	var choices []string
	if isGate {
		choices = c.Gates(config)
	} else if value.Enum != "" {
		choices = value.EnumSlice()
	}
	for _, choice := range choices {
		found = append(found, candidate{text: prefix + choice})
	}
	return found
}

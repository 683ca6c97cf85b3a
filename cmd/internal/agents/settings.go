package agents

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tailscale/hujson"
)

const (
	defaultTimeout = 10 * time.Minute
	// deadlineMargin is how far the hook's deadline lies below the agent's timeout. It covers windDown.
	deadlineMargin = 15 * time.Second
	// MinTimeout is the shortest timeout that leaves time to verify.
	MinTimeout = 2 * deadlineMargin
)

// How many levels down the parts of the settings lie.
const (
	hooksDepth = 1 + iota
	eventDepth
	entryDepth
	groupListDepth
	groupHandlerDepth
)

// Setup says which hooks to install.
type Setup struct {
	// Stop adds the end-of-turn hook.
	Stop bool
	// Timeout is the agent's. By default an installed hook keeps its own.
	Timeout time.Duration
	Flags   []Flag
}

// Settings is the agent's settings file for the project in dir.
func (a Agent) Settings(dir string) string { return filepath.Join(dir, a.settings) }

// Installed returns the events for which the project in dir has our hooks.
func (a Agent) Installed(dir string) (events []string, err error) {
	settings, err := os.ReadFile(a.Settings(dir))
	if err != nil {
		return nil, err
	}
	d, err := parseDocument(settings)
	if err != nil {
		return nil, err
	}
	for _, event := range []string{a.beforeShell, a.endOfTurn} {
		if hooks := member(&d.root, "hooks"); hooks != nil && a.handlers(member(hooks, event)) != nil {
			events = append(events, event)
		}
	}
	return events, nil
}

// Install merges our hooks into the content of the settings.
func (a Agent) Install(settings []byte, setup Setup) ([]byte, error) {
	d, err := parseDocument(settings)
	if err != nil {
		return nil, err
	}
	if a.flat && member(&d.root, "version") == nil {
		d.set(&d.root, 0, "version", hujson.Int(1))
	}
	hooks := member(&d.root, "hooks")
	if isUnset(hooks) {
		hooks = d.set(&d.root, 0, "hooks", &hujson.Object{})
	} else if hooks.Value.Kind() != '{' {
		return nil, fmt.Errorf("%q must be an object", "hooks")
	}
	for _, event := range []string{a.beforeShell, a.endOfTurn} {
		entries := member(hooks, event)
		if event == a.endOfTurn && !setup.Stop && a.handlers(entries) == nil {
			continue
		}
		if isUnset(entries) {
			entries = d.set(hooks, hooksDepth, event, &hujson.Array{})
		} else if entries.Value.Kind() != '[' {
			return nil, fmt.Errorf("%q must be a list", "hooks."+event)
		}
		if a.handlers(entries) == nil {
			a.addHandler(d, entries.Value.(*hujson.Array), event)
		}
		for _, h := range a.handlers(entries) {
			if err := a.update(d, h, event, setup); err != nil {
				return nil, err
			}
		}
	}
	return d.bytes(), nil
}

func isUnset(value *hujson.Value) bool { return value == nil || value.Value.Kind() == 'n' }

// handler is where one of our hooks stands: in the event's own list, or in a group's.
type handler struct {
	list         *hujson.Array
	index, entry int
	group        *hujson.Value
}

func (h handler) value() *hujson.Value { return &h.list.Elements[h.index] }

func listOf(value *hujson.Value) *hujson.Array {
	if value == nil || value.Value.Kind() != '[' {
		return &hujson.Array{}
	}
	return value.Value.(*hujson.Array)
}

// handlers finds our hooks among an event's entries.
func (a Agent) handlers(entries *hujson.Value) (found []handler) {
	consider := func(h handler) {
		if _, ours, _ := a.recognise(textOf(member(h.value(), "command"))); ours {
			found = append(found, h)
		}
	}
	list := listOf(entries)
	for entry := range list.Elements {
		if a.flat {
			consider(handler{list: list, index: entry})
			continue
		}
		group := &list.Elements[entry]
		inner := listOf(member(group, "hooks"))
		for index := range inner.Elements {
			consider(handler{inner, index, entry, group})
		}
	}
	return found
}

func (a Agent) addHandler(d *document, entries *hujson.Array, event string) {
	added, depth := d.addObject(entries, eventDepth), entryDepth
	if !a.flat {
		if event == a.beforeShell {
			d.set(added, entryDepth, "matcher", literal(a.matcher))
		}
		inner := d.set(added, entryDepth, "hooks", &hujson.Array{})
		added, depth = d.addObject(listOf(inner), groupListDepth), groupHandlerDepth
		d.set(added, depth, "type", literal("command"))
	}
	d.set(added, depth, "command", literal(a.command(event, "")))
}

// flagsOf refuses a command that does more than call us, since rewriting it would lose the rest.
func (a Agent) flagsOf(h handler) (string, error) {
	command := textOf(member(h.value(), "command"))
	flags, _, plain := a.recognise(command)
	if !plain {
		return "", fmt.Errorf("the hook %q does more than call hyperfixer; take hyperfixer out of it first", command)
	}
	return flags, nil
}

func (a Agent) update(d *document, h handler, event string, setup Setup) error {
	flags, err := a.flagsOf(h)
	if err != nil {
		return err
	}
	var kept time.Duration
	if old := member(h.value(), "timeout"); old != nil && old.Value.Kind() == '0' {
		if kept = time.Duration(old.Value.(hujson.Literal).Int()) * a.timeoutUnit; kept < MinTimeout {
			kept = 0
		}
	}
	timeout := cmp.Or(setup.Timeout, kept, defaultTimeout).Truncate(time.Second)
	if flags, err = withFlags(flags, append([]Flag{{"--deadline", (timeout - deadlineMargin).String()}}, setup.Flags...)); err != nil {
		return err
	}
	depth := entryDepth
	if h.group != nil {
		depth = groupHandlerDepth
		if event == a.beforeShell && len(h.list.Elements) == 1 && textOf(member(h.group, "matcher")) == "Bash" {
			d.set(h.group, entryDepth, "matcher", literal(a.matcher))
		}
	}
	if command := a.command(event, flags); command != textOf(member(h.value(), "command")) {
		d.set(h.value(), depth, "command", literal(command))
	}
	d.set(h.value(), depth, "timeout", hujson.Int(int64(timeout/a.timeoutUnit)))
	return nil
}

// Uninstall removes our hooks from the content of the settings, with what that leaves empty.
func (a Agent) Uninstall(settings []byte) ([]byte, error) {
	d, err := parseDocument(settings)
	if err != nil {
		return nil, err
	}
	hooks, removed := member(&d.root, "hooks"), false
	if hooks == nil {
		return settings, nil
	}
	for _, event := range []string{a.beforeShell, a.endOfTurn} {
		entries := member(hooks, event)
		ours := a.handlers(entries)
		for _, h := range slices.Backward(ours) {
			if _, err := a.flagsOf(h); err != nil {
				return nil, err
			}
			if removeElement(h.list, h.index); h.group != nil && isBare(&hujson.Value{Value: h.list}) {
				removeElement(listOf(entries), h.entry)
			}
			removed = true
		}
		if ours != nil && isBare(entries) {
			removeMember(hooks, event)
		}
	}
	if !removed {
		return settings, nil
	}
	if isBare(hooks) {
		removeMember(&d.root, "hooks")
	}
	return d.bytes(), nil
}

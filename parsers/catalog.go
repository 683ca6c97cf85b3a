package parsers

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// toolSet has a bit for each tool, by its place in the registry.
type toolSet uint64

// The framework's own triggers share the scan, and take the top bits.
const (
	maxTools             = 62
	runnerLine   toolSet = 1 << maxTools
	tellingLine  toolSet = 1 << (maxTools + 1)
	everyTool            = runnerLine - 1
	gramSize             = 4
	gramHashBits         = 14
)

func (s toolSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// trigger is a literal and the tools that it wakes.
type trigger struct {
	literal string
	tools   toolSet
	// next is another trigger in the same slot; 0 ends the chain.
	next uint16
}

// catalog is the registry, indexed so that the cost of a line does not depend
// on the number of tools: one table look-up a byte.
type catalog struct {
	tools    []tool
	shapes   []toolShape
	triggers []trigger
	byStart  [256]uint16
	byEnd    [256]uint16
	// byPathEnd says which bytes end the path of a shape.
	byPathEnd [256]bool
	byGram    [1 << gramHashBits]uint16
}

type toolShape struct {
	shape
	tool      int
	quotedKey []byte
}

var sharedCatalog struct {
	once sync.Once
	*catalog
}

// loadCatalog builds the catalog when a gate first prints something.
func loadCatalog() *catalog {
	sharedCatalog.once.Do(func() { sharedCatalog.catalog = newCatalog(registry()) })
	return sharedCatalog.catalog
}

func newCatalog(tools []tool) *catalog {
	c := &catalog{tools: tools, triggers: make([]trigger, 1, 256)}
	for i, t := range tools {
		c.index(1<<i, t)
		for _, s := range t.shapes {
			if s.path != "" {
				c.byPathEnd[s.path[len(s.path)-1]] = true
			}
			c.shapes = append(c.shapes, toolShape{s, i, []byte(`"` + s.key + `":`)})
		}
	}
	c.index(runnerLine, runnerTriggers())
	c.index(tellingLine, tool{contains: tellingTriggers()})
	return c
}

func (c *catalog) index(set toolSet, t tool) {
	for _, literal := range t.starts {
		c.chain(&c.byStart[literal[0]], literal, set)
	}
	for _, literal := range t.ends {
		c.chain(&c.byEnd[literal[len(literal)-1]], literal, set)
	}
	for _, literal := range t.contains {
		c.chain(&c.byGram[gramHash(literal)], literal, set)
	}
}

func (c *catalog) chain(slot *uint16, literal string, set toolSet) {
	for i := *slot; i != 0; i = c.triggers[i].next {
		if c.triggers[i].literal == literal {
			c.triggers[i].tools |= set
			return
		}
	}
	c.triggers = append(c.triggers, trigger{literal, set, *slot})
	*slot = uint16(len(c.triggers) - 1)
}

// gramHash is Fibonacci hashing of the first gramSize bytes.
func gramHash(s string) uint32 {
	_ = s[3]
	gram := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return gram * 2654435769 >> (32 - gramHashBits)
}

// scan returns the tools that line wakes; body is line without its indentation.
func (c *catalog) scan(line, body string) toolSet {
	if body == "" {
		return 0
	}
	woken := c.match(c.byStart[body[0]], body)
	for i := c.byEnd[body[len(body)-1]]; i != 0; i = c.triggers[i].next {
		if t := &c.triggers[i]; strings.HasSuffix(body, t.literal) {
			woken |= t.tools
		}
	}
	for ; len(line) >= gramSize; line = line[1:] {
		if head := c.byGram[gramHash(line)]; head != 0 {
			woken |= c.match(head, line)
		}
	}
	return woken
}

func (c *catalog) match(head uint16, text string) (woken toolSet) {
	for i := head; i != 0; i = c.triggers[i].next {
		if t := &c.triggers[i]; strings.HasPrefix(text, t.literal) {
			woken |= t.tools
		}
	}
	return woken
}

// lookup returns the tool of that name, or the empty set.
func (c *catalog) lookup(name string) toolSet {
	for i := range c.tools {
		if name != "" && (c.tools[i].name == name || slices.Contains(c.tools[i].aliases, name)) {
			return 1 << i
		}
	}
	return 0
}

package parsers

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// offerObject shows a JSON object to the tools whose shape it has, the named
// one first, and reports whether one claimed it.
func (l *lane) offerObject(path, raw, enclosing []byte) bool {
	c := l.channel
	if len(path) > 0 && !c.catalog.byPathEnd[path[len(path)-1]] {
		return false
	}
	o := object{enclosing: enclosing}
	for _, tools := range [...]toolSet{c.named, everyTool &^ c.named} {
		for i := 0; tools != 0 && i < len(c.catalog.shapes); i++ {
			s := &c.catalog.shapes[i]
			if tools&(1<<s.tool) == 0 || !s.leadsTo(path) || !bytes.Contains(raw, s.quotedKey) {
				continue
			}
			if o.path = s.path; o.Raw == "" {
				o.Result = gjson.Result{Type: gjson.JSON, Raw: string(raw)}
			}
			r := l.readersOf(s.tool)
			if r.objects == nil {
				r.objects = c.catalog.tools[s.tool].objects(&r.sink)
			}
			if r.objects.object(o) {
				return true
			}
		}
	}
	return false
}

func (s *shape) leadsTo(path []byte) bool {
	if s.path != "" && s.path[0] == '*' {
		end := s.path[1:]
		return len(path) >= len(end) && string(path[len(path)-len(end):]) == end
	}
	return string(path) == s.path
}

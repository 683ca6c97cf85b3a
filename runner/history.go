package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/report"
)

// history is how each gate went when it last ran. The verdict cannot tell: it
// gives a cache hit no duration.
type history struct {
	project *Project
	past    func() map[string]execution
	news    map[string]execution
}

type historyFile struct {
	Gates map[string]execution `json:"gateHistory"`
}

type execution struct {
	DurationMs int64 `json:"durationMs"`
	Failed     bool  `json:"failed,omitempty"`
}

func newHistory(p *Project) *history {
	return &history{project: p, news: map[string]execution{}, past: sync.OnceValue(func() map[string]execution {
		var past historyFile
		data, _ := os.ReadFile(p.out.join(historyName))
		_ = json.Unmarshal(data, &past) // it only orders the work
		return past.Gates
	})}
}

// compare puts first what went wrong last time, as it is the likeliest to
// again, and then the longest, so that the group ends soonest.
func (h *history) compare(a, b *task) int {
	x, y := h.past()[a.Gate.Name], h.past()[b.Gate.Name]
	switch {
	case x.Failed == y.Failed:
		return cmp.Compare(y.DurationMs, x.DurationMs)
	case x.Failed:
		return -1
	}
	return 1
}

func (h *history) add(result report.Result) {
	if result.Reason != report.Interrupted {
		h.news[result.Gate] = execution{result.DurationMs, result.Status != report.Pass}
	}
}

func (h *history) save() error {
	if len(h.news) == 0 {
		return nil
	}
	all := map[string]execution{}
	for _, gate := range h.project.Config.Graph.Gates() {
		if past, ok := h.past()[gate.Name]; ok {
			all[gate.Name] = past
		}
	}
	maps.Copy(all, h.news)
	data, err := json.Marshal(historyFile{all})
	if err == nil {
		err = atomicfile.Write(h.project.out.join(historyName), data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the history: %w", err)
	}
	return nil
}

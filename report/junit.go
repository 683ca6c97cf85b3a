package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

type (
	junitSuites struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Time     string      `xml:"time,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Class   string        `xml:"classname,attr"`
		Name    string        `xml:"name,attr"`
		Time    string        `xml:"time,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Failure *junitOutcome `xml:"failure"`
		Error   *junitOutcome `xml:"error"`
		Skipped *junitOutcome `xml:"skipped"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitOutcome struct {
		Message string `xml:"message,attr"`
		Type    Reason `xml:"type,attr,omitempty"`
		Detail  string `xml:",chardata"`
	}
)

// maxJUnitDetail is how much text all failures get together. Escaped, it stays
// below the 30 MB at which GitLab refuses a file.
const maxJUnitDetail = 4 << 20

// JUnit returns a JUnit XML report with a test case for each gate, and one for
// the pipeline if that is to blame.
func (v *Verdict) JUnit() []byte {
	suite := junitSuite{Name: "hyperfixer" + v.Shard.scope(), Time: seconds(v.DurationMs)}
	pipeline := junitCase{Class: "hyperfixer.run", Name: pipelineName + v.Shard.scope(), Time: seconds(0)}
	if problem := v.pipelineProblem(); problem != "" {
		pipeline.Error = &junitOutcome{Message: v.Advice(), Detail: problem}
		suite.add(pipeline)
	} else if v.Idle() {
		pipeline.Skipped = &junitOutcome{Message: v.Advice()}
		suite.add(pipeline)
	}
	room := maxJUnitDetail
	for i := range v.Gates {
		suite.add(v.junitCase(&v.Gates[i], &room))
	}
	data, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err != nil {
		panic(err) // every field is of a type that always encodes
	}
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data)
}

func (v *Verdict) junitCase(r *Result, room *int) junitCase {
	c := junitCase{Class: "hyperfixer", Name: plain.Line(r.Gate), Time: seconds(r.DurationMs)}
	if r.Status == Skip {
		c.Skipped = &junitOutcome{Message: plain.Line(r.Note)}
	}
	if !r.WentWrong() {
		return c
	}
	outcome := &junitOutcome{Message: r.hint(), Type: r.Reason}
	if outcome.Detail = outcome.Message; *room > 0 {
		outcome.Detail = strings.Join(append([]string{outcome.Message}, Printer{}.evidence(r)...), "\n")
		c.Output = plain.Text(r.OutputTail)
		*room -= len(outcome.Detail) + len(c.Output)
	}
	if first := r.headline(); first != nil {
		c.File = plain.Text(v.fromTop(first.File))
	}
	if r.Status == Fail {
		c.Failure = outcome
	} else {
		c.Error = outcome
	}
	return c
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	switch s.Tests++; {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

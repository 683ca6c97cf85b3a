package report

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// Code scanning refuses a run with more results, and a rule with a longer id.
const (
	maxSARIFResults = 25_000
	maxRuleChars    = 255
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Automation struct {
			ID string `json:"id"`
		} `json:"automationDetails,omitzero"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifInvocation struct {
		Successful bool `json:"executionSuccessful"`
		ExitCode   int  `json:"exitCode"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifResult struct {
		RuleID    string           `json:"ruleId"`
		Level     parsers.Severity `json:"level"`
		Message   sarifText        `json:"message"`
		Locations []sarifLocation  `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn,omitempty"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// SARIF returns the findings as a SARIF 2.1.0 log. A red verdict has at least one result.
func (v *Verdict) SARIF() []byte {
	run := sarifRun{Results: []sarifResult{}}
	run.Invocations = []sarifInvocation{{v.ExitCode == ExitOK || v.ExitCode == ExitCodeWrong || v.Idle(), v.ProcessExitCode()}}
	if v.Shard != nil { // or each shard's upload would close the others' alerts
		run.Automation.ID = "hyperfixer/shard " + strings.Replace(v.Shard.String(), "/", " of ", 1) + "/"
	}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "hyperfixer", []sarifRule{}
	// Brackets would make a link of what they hold.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
	known := map[string]bool{}
	remarks, _ := v.remarks()
	for _, f := range remarks[:min(len(remarks), maxSARIFResults)] {
		id := plain.Truncate(plain.Line(join(f.Gate, "/", f.Code)), maxRuleChars)
		if !known[id] {
			known[id] = true
			description := sarifText{"Reported by hyperfixer as " + id}
			driver.Rules = append(driver.Rules, sarifRule{id, sarifText{id}, description, description})
		}
		message := plain.Truncate(f.Message, MaxTailChars)
		if strings.Contains(message, "](") {
			message = literal.Replace(message)
		}
		run.Results = append(run.Results, sarifResult{id, f.Severity, sarifText{message}, []sarifLocation{v.sarifLocation(&f.Finding)}})
	}
	return indented(&sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifLocation puts a finding without a file on the config, since code
// scanning shows no result that lacks a place.
func (v *Verdict) sarifLocation(f *parsers.Finding) (l sarifLocation) {
	file := cmp.Or(f.File, v.fromTop("hyperfixer.config.json"))
	l.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: file}).EscapedPath(), ":", "%3A")
	if l.Physical.Region.StartLine = max(f.Line, 1); f.Line > 0 {
		l.Physical.Region.StartColumn = max(f.Column, 0)
	}
	return l
}

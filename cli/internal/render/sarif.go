package render

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

type sarifObject = map[string]any

// SARIF returns a report as a SARIF 2.1.0 log, ready to be written as JSON.
func SARIF(report *engine.Report, version string) any {
	rules, results, notifications := []sarifObject{}, []sarifObject{}, []sarifObject{}
	for _, rule := range report.Rules {
		doc := strings.Join(strings.Fields(rule.Doc), " ")
		summary, _, _ := strings.Cut(doc, ". ")
		rules = append(rules, sarifObject{
			"id": rule.Kind, "shortDescription": message(summary), "fullDescription": message(doc),
			"help": message(doc + " Run `hc explain " + rule.Kind + "` to read the rule."),
		})
	}
	ranges := report.Ranges()
	for i, finding := range report.Findings {
		place, end := artifact(report, finding.File), ranges[i].End
		place["region"] = sarifObject{"startLine": finding.Line, "startColumn": finding.Col, "endLine": end.Line, "endColumn": end.Col}
		properties := sarifObject{"confidence": finding.Confidence, "action": finding.Action}
		if finding.Cell != 0 {
			// A viewer shows the notebook's JSON, where the code's columns mean nothing.
			place["region"] = sarifObject{"startLine": finding.FileLine, "endLine": finding.FileLine}
			properties["cell"], properties["cell_line"] = finding.Cell, finding.CellLine
		}
		results = append(results, sarifObject{
			"ruleId":    finding.Kind,
			"ruleIndex": slices.IndexFunc(report.Rules, func(rule engine.Rule) bool { return rule.Kind == finding.Kind }),
			"level":     level(finding), "message": message(asPlainText(cellOf(finding) + Message(finding))),
			"locations":           []sarifObject{{"physicalLocation": place}},
			"partialFingerprints": sarifObject{"hcFingerprint/v1": finding.Fingerprint},
			"properties":          properties,
		})
	}
	for _, skipped := range report.Summary.NotChecked {
		notifications = append(notifications, sarifObject{
			"level": "error", "message": message(asPlainText("Not checked: " + skipped.Reason)),
			"locations": []sarifObject{{"physicalLocation": artifact(report, skipped.File)}},
		})
	}
	return sarifObject{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []sarifObject{{
		"tool":        sarifObject{"driver": sarifObject{"name": "hc", "version": version, "rules": rules}},
		"columnKind":  "unicodeCodePoints",
		"invocations": []sarifObject{{"executionSuccessful": len(notifications) == 0, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}}
}

// cellOf opens the message of a finding that is shown on a notebook's JSON.
func cellOf(f engine.Finding) string {
	return when(f.Cell != 0, fmt.Sprintf("Cell %d, line %d: ", f.Cell, f.CellLine))
}

func message(text string) sarifObject { return sarifObject{"text": text} }

// asPlainText keeps a SARIF reader from taking part of a message for a link.
func asPlainText(text string) string { return strings.ReplaceAll(text, "](", `\](`) }

func artifact(report *engine.Report, file string) sarifObject {
	return sarifObject{"artifactLocation": sarifObject{"uri": (&url.URL{Path: report.RepositoryPath(file)}).String()}}
}

func level(finding engine.Finding) string {
	if finding.Confidence == engine.Likely {
		return "warning"
	}
	return "error"
}

// Message is a finding's message with its evidence below it.
func Message(finding engine.Finding) string {
	var p page
	p.line("%s", Escape(finding.Message))
	p.evidence(finding.Evidence)
	return strings.TrimSpace(strings.ReplaceAll(p.String(), "\n  ", "\n"))
}

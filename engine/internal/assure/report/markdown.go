package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// shownDivergences is how many Markdown and HTML list. The JSON has all that were kept.
const shownDivergences = 50

// Markdown returns the report for a pull request or a terminal.
func (r *Report) Markdown() string {
	var out strings.Builder
	add := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = asMarkdown(text)
		}
		fmt.Fprintf(&out, format, escaped...)
	}
	list := func(heading, status string, lines []string) {
		if add("\n### %s - %s\n", heading, inWords(status)); len(lines) > 0 {
			add("\n")
		}
		for _, line := range lines {
			add("- %s\n", line)
		}
	}
	t, v := &r.Technical, r.Technical.FinalVerdict
	add("# Transformation assurance report - %s\n", r.Summary.SessionID)
	if t.Title != "" {
		add("\n%s\n", t.Title)
	}
	add("\n## Verdict\n\n**%s**: %s (decided by %s)\n\n%s\n\n## Three questions\n", v.Status, r.Summary.Verdict.Label, v.DecidedBy, v.Reason)
	for _, question := range r.Summary.Questions {
		list(question.Text, question.Status, question.Answer)
	}
	add("\n## Summary\n")
	for _, section := range r.Summary.Sections {
		list(section.Title, section.Status, section.Lines)
	}
	add("\n## Claims\n\n| Claim | Kind | Mandatory | Status | Compared |\n|---|---|---|---|---|\n")
	for _, c := range t.Coverage.Claims {
		add("| %s | %s | %s | %s | %s |\n", c.ClaimID, c.Kind, strconv.FormatBool(c.Mandatory), c.Status, fmt.Sprint(c.Compared, " of ", c.Inputs))
	}
	if len(t.Divergences) > 0 {
		add("\n## Divergences\n\n| Input | Path | Source and target | Why | Counts |\n|---|---|---|---|---|\n")
	}
	for _, d := range t.Divergences[:min(len(t.Divergences), shownDivergences)] {
		add("| %s | %s | %s | %s | %s |\n", d.InputID, d.Path, d.Change(), d.Why, strconv.FormatBool(d.Mandatory))
	}
	if more := len(t.Divergences) - shownDivergences; more > 0 {
		add("\nThe JSON report has %s more.\n", strconv.Itoa(more))
	}
	add("\n## Evidence\n\n")
	for _, fact := range t.facts() {
		add("- %s: %s\n", fact[0], fact[1])
	}
	return out.String()
}

func inWords(status string) string { return strings.ReplaceAll(status, "_", " ") }

func (t *Technical) facts() (facts [][2]string) {
	s := t.Session
	for _, fact := range [][2]string{
		{"State", s.State}, {"Source", s.SourceRoot}, {"Target", t.FinalVerdict.Subject.Root}, {"Target's digest", t.FinalVerdict.Subject.Digest},
		{"Manifest's digest", s.ManifestDigest}, {"Baseline's digest", s.BaselineDigest},
	} {
		if fact[1] != "" {
			facts = append(facts, fact)
		}
	}
	for _, amendment := range t.Amendments {
		facts = append(facts, [2]string{"Amendment", "by " + amendment.RequestedBy + ": " + amendment.Reason})
	}
	return facts
}

// asMarkdown keeps text on one line, and lets none of it be read as markup, a link or a mention.
func asMarkdown(text string) string {
	var out strings.Builder
	runes := []rune(strings.TrimLeft(text, " "))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	digits := len(runes) - len([]rune(strings.TrimLeft(string(runes), "0123456789")))
	for i, r := range runes {
		switch {
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			out.WriteString(`\` + strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		case r == '<':
			out.WriteString("&lt;")
		case r == '&':
			out.WriteString("&amp;")
		case r == '@':
			out.WriteString("@&#8203;") // forges find mentions after unescaping
		case strings.ContainsRune("\\`*[]|~#$", r),
			r == '_' && (!isWord(i-1) || !isWord(i+1)),
			i == 0 && strings.ContainsRune("-+=>", r),
			i == digits && i > 0 && (r == '.' || r == ')') && !isWord(i+1),
			r == ':' && i+1 < len(runes) && runes[i+1] == '/',
			r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www"):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

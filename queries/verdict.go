package queries

import "fmt"

// The newest versions of the queries that give verdicts: on contracts, and on claims and sessions.
const (
	ContractRuleVersion  = 2
	AssuranceRuleVersion = 1
)

// VerdictRule returns a version of the query "contract", "claim" or "assurance".
func VerdictRule(name string, version int) (Rule, error) {
	file := fmt.Sprintf("verdicts/%s_v%d", name, version)
	if _, err := read(file); err != nil {
		return Rule{}, fmt.Errorf("this hc does not have version %d of the verdict's rule: upgrade hc", version)
	}
	rule := load(file)
	rule.Name = name
	return rule, nil
}

// VerdictRules returns the current versions, under the names that hc explain knows them by.
func VerdictRules() []Rule {
	rules := []Rule{
		load(fmt.Sprint("verdicts/contract_v", ContractRuleVersion)),
		load(fmt.Sprint("verdicts/claim_v", AssuranceRuleVersion)),
		load(fmt.Sprint("verdicts/assurance_v", AssuranceRuleVersion)),
	}
	rules[0].Name, rules[1].Name, rules[2].Name = "verdict", "claim_status", "session_verdict"
	return rules
}

package queries

import "fmt"

// ContractRuleVersion is the version of the query that gives new verdicts on contracts.
const ContractRuleVersion = 1

// ContractRule returns a version of the query that turns observations into verdicts.
func ContractRule(version int) (Rule, error) {
	name := fmt.Sprintf("verdicts/contract_v%d", version)
	if _, err := read(name); err != nil {
		return Rule{}, fmt.Errorf("this hc does not have version %d of the verdict's rule: upgrade hc", version)
	}
	rule := load(name)
	rule.Name = "verdict"
	return rule, nil
}

package schema

// Contract is a row of contracts.
type Contract struct {
	Seq            int    `col:"seq,key" doc:"Its place in the ledger, from 1."`
	TaskID         string `col:"task_id,key" doc:"The id under which it was sealed."`
	Intent         string `col:"intent" doc:"What the work is for."`
	ProtectedPaths int    `col:"protected_paths" doc:"Number of paths, folders and globs that must not change."`
	Checks         int    `col:"checks" doc:"Number of completion checks."`
	SealedAt       string `col:"sealed_at" doc:"When it was sealed, in UTC, as YYYY-MM-DD HH:MM:SS."`
	Hash           string `col:"hash,index" doc:"Its SHA-256 in the chain of contracts."`
	Contract       string `col:"contract,json" doc:"The contract, as hc show prints it."`
}

// Verdict is a row of verdicts.
type Verdict struct {
	Seq          int    `col:"seq,key" doc:"Its place in the ledger, from 1."`
	TaskID       string `col:"task_id,index" doc:"The contract that was judged."`
	Status       string `col:"status" doc:"PASS, BLOCK, UNVERIFIABLE or HUMAN_REVIEW."`
	DecidedBy    string `col:"decided_by,null" doc:"The list of evidence that decided; NULL in rows of early versions of INVARA."`
	Reason       string `col:"reason" doc:"Why, in a sentence."`
	ObservedAt   string `col:"observed_at" doc:"When it was judged, in UTC, as YYYY-MM-DD HH:MM:SS."`
	ContractHash string `col:"contract_hash,null" doc:"The hash of the contract that it obeyed; NULL if INVARA judged."`
	RuleVersion  int    `col:"rule_version,null" doc:"The version of the query that decided; NULL if INVARA judged."`
	Hash         string `col:"hash,index" doc:"Its SHA-256 in the chain of verdicts."`
	Evidence     string `col:"evidence,json" doc:"The five lists: constraint_breaks, failed, unrunnable, needs_human and passed."`
	Root         string `col:"root,null" doc:"The folder that was judged, which tells worktrees apart; NULL if the verdict does not say."`
}

// Observation is a row of observations.
type Observation struct {
	VerdictSeq   int    `col:"verdict_seq,index" doc:"The verdict that it was stored with."`
	TaskID       string `col:"task_id,index" doc:"The contract that was judged."`
	Position     int    `col:"position" doc:"Order within the verdict. A query's rows and unchecked files share its position."`
	Kind         string `col:"kind" doc:"path, command, human or query; or, for a query, row or unchecked."`
	Subject      string `col:"subject" doc:"The path, or the id of the check."`
	Expect       string `col:"expect,null" doc:"For a path, the kind of its constraint. For a query: empty, no_new_rows or same_rows."`
	Phase        string `col:"phase,null" doc:"For a path: before the checks, or after them if they altered it."`
	Sealed       string `col:"sealed,null" doc:"A path's SHA-256 at sealing; a command's wanted exit status; how often a row or unchecked file occurred then."`
	Observed     string `col:"observed,null" doc:"The same when it was judged. For a query, its number of rows."`
	SealedForm   string `col:"sealed_form,null" doc:"A path's permissions and links at sealing; NULL if it did not exist, or INVARA sealed it."`
	ObservedForm string `col:"observed_form,null" doc:"The same when it was judged."`
	Allowed      bool   `col:"allowed" doc:"Whether a path lies among those that changes_only_in names."`
	Ran          bool   `col:"ran" doc:"Whether a command or query ran to its end."`
	Detail       string `col:"detail" doc:"A command's last lines, why a check did not run, a row as text, or an unchecked file."`
	Reason       string `col:"reason" doc:"The reason that the contract gives."`
}

// Review is a row of reviews.
type Review struct {
	TaskID      string `col:"task_id,index" doc:"The contract."`
	VerdictHash string `col:"verdict_hash,index" doc:"The verdict that was reviewed."`
	CheckID     string `col:"check_id" doc:"The check that needed a person."`
	Decision    string `col:"decision" doc:"approved or rejected."`
	Reviewer    string `col:"reviewer" doc:"The name that was given. It is not authenticated."`
	Note        string `col:"note" doc:"What the reviewer added."`
	ReviewedAt  string `col:"reviewed_at" doc:"When, in UTC, as YYYY-MM-DD HH:MM:SS."`
}

// The tables of the ledger.
var (
	Contracts = Declare[Contract]("contracts", "One row for each sealed contract.",
		"SELECT task_id, intent FROM contracts c WHERE NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.task_id = c.task_id AND v.status = 'PASS')")
	Verdicts = Declare[Verdict]("verdicts", "One row for each recorded verdict.",
		"SELECT task_id, status, COUNT(*) AS n FROM verdicts GROUP BY task_id, status")
	Observations = Declare[Observation]("observations",
		"What each verdict was decided from: every check and named file, and of the files in folders and the rows of queries, those that differ from the seal.",
		"SELECT subject, COUNT(*) AS failures FROM observations WHERE kind = 'command' AND observed <> sealed GROUP BY subject")
	Reviews = Declare[Review]("reviews", "One row for each decision that a person recorded on a check. It changes no verdict.")
)

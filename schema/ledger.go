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
	Kind         string `col:"kind" doc:"path, command, human, query, sign or sealed code; for a query also row or unchecked, and for a command report, coverage or new tests."`
	Subject      string `col:"subject" doc:"The path, the id of the check, or a sign's file and line."`
	Expect       string `col:"expect,null" doc:"For a path, the kind of its constraint. For a query: empty, no_new_rows or same_rows. For a sign, its kind."`
	Phase        string `col:"phase,null" doc:"For a path: before the checks, or after them if they altered it."`
	Sealed       string `col:"sealed,null" doc:"A path's SHA-256 at sealing; a command's wanted exit status; how often a row or unchecked file occurred then."`
	Observed     string `col:"observed,null" doc:"The same when it was judged. For a query, its number of rows."`
	SealedForm   string `col:"sealed_form,null" doc:"A path's permissions and links at sealing; NULL if it did not exist, or INVARA sealed it."`
	ObservedForm string `col:"observed_form,null" doc:"The same when it was judged."`
	Allowed      bool   `col:"allowed" doc:"Whether a path lies among those that changes_only_in names, or a sign is about a test that may go."`
	Ran          bool   `col:"ran" doc:"Whether a command or query ran to its end."`
	Detail       string `col:"detail" doc:"A command's last lines, why a check did not run, a row as text, or an unchecked file."`
	Reason       string `col:"reason" doc:"The reason that the contract gives."`
}

// TestResult is a row of test_results.
type TestResult struct {
	VerdictSeq   int     `col:"verdict_seq,index" doc:"The verdict that it was stored with."`
	TaskID       string  `col:"task_id,index" doc:"The contract that was judged."`
	CheckID      string  `col:"check_id" doc:"The check whose report has it."`
	Test         string  `col:"test" doc:"Its class or package and its name, with a dot between them."`
	Sealed       Outcome `col:"sealed,null" doc:"At sealing: passed, failed, skipped or expected to fail; not loaded for a whole file; NULL if it was not there."`
	Outcome      Outcome `col:"outcome,null" doc:"The same when it was judged, or loaded; NULL if it is missing."`
	IsNew        bool    `col:"is_new" doc:"Whether the work added it."`
	OnSealedCode Outcome `col:"on_sealed_code,null" doc:"A new test's outcome on the sealed code; NULL if it was not run there."`
	MayGo        bool    `col:"may_go" doc:"Whether the contract names it as free to go."`
}

// ExecutedLine is a row of executed_lines.
type ExecutedLine struct {
	VerdictSeq int    `col:"verdict_seq,index" doc:"The verdict that it was stored with."`
	TaskID     string `col:"task_id,index" doc:"The contract that was judged."`
	CheckID    string `col:"check_id" doc:"The check that gave the coverage."`
	File       string `col:"file" doc:"Path from the contract's root."`
	Line       int    `col:"line" doc:"The line; in Python, the first of its statement."`
	Executed   bool   `col:"executed" doc:"Whether it ran."`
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
	TestResults = Declare[TestResult]("test_results", "One row for each test in a check's report, at sealing or at a verdict.",
		"SELECT verdict_seq, test, sealed, outcome FROM test_results WHERE NOT outcome <=> sealed")
	ExecutedLines = Declare[ExecutedLine]("executed_lines", "One row for each line of application code that the work changed and that can run, for each check with coverage.",
		"SELECT verdict_seq, file, line FROM executed_lines WHERE NOT executed")
	Reviews = Declare[Review]("reviews", "One row for each decision that a person recorded on a check. It changes no verdict.")
)

package schema

// Session is a row of sessions.
type Session struct {
	SessionID      string `col:"session_id,key" doc:"The manifest's id."`
	Kind           string `col:"kind" doc:"assure or repair."`
	State          string `col:"state" doc:"How far it has come, such as BASELINE_FROZEN or COMPLETED."`
	ManifestDigest string `col:"manifest_digest" doc:"SHA-256 of its manifest, as last amended."`
	BaselineDigest string `col:"baseline_digest,null" doc:"SHA-256 of the source's frozen records; NULL before freezing."`
	SourceRoot     string `col:"source_root" doc:"The folder of the system as it was."`
	TargetRoot     string `col:"target_root" doc:"The folder of the system as it is now."`
	CreatedAt      string `col:"created_at" doc:"When it began, in UTC, as YYYY-MM-DD HH:MM:SS."`
}

// Claim is a row of claims.
type Claim struct {
	SessionID      string `col:"session_id,index" doc:"The session."`
	Number         int    `col:"number,index" doc:"Its place among the session's results, from 1."`
	ClaimID        string `col:"claim_id" doc:"The claim's id in the manifest."`
	Kind           string `col:"kind" doc:"corpus_equivalence, counterexample_search, finite_domain_proof, performance_envelope or baseline_stability."`
	UnitID         string `col:"unit_id,null" doc:"The unit of a repair that was verified."`
	ManifestDigest string `col:"manifest_digest" doc:"The manifest under which it was evaluated."`
	TargetDigest   string `col:"target_digest,null" doc:"SHA-256 of the target's files at the time; NULL for stability, which is the source's."`
	Status         string `col:"status" doc:"What the claim's query made of the columns that follow."`
	Detail         string `col:"detail" doc:"Why, in a sentence."`
	Inputs         int    `col:"inputs" doc:"Number of inputs that it had to cover; for a search, that it tried."`
	Compared       int    `col:"compared" doc:"Number of those on which both systems were observed in full."`
	Diverging      int    `col:"diverging" doc:"Number with a mandatory divergence; for stability, of varying paths that no policy covers."`
	FirstPath      string `col:"first_path,null" doc:"Where the first such divergence is."`
	Obstacle       string `col:"obstacle,null" doc:"The first reason why something was not compared."`
	Unsound        bool   `col:"unsound" doc:"Whether a system's files were not the ones that the result is about."`
	Partial        bool   `col:"partial" doc:"Whether a search had less effort than the manifest asks."`
	SourceMicros   int    `col:"source_micros" doc:"For performance, the sum of the source's median times, in microseconds."`
	TargetMicros   int    `col:"target_micros" doc:"The same for the target."`
	AllowedMicros  int    `col:"allowed_micros" doc:"How much longer the manifest lets the target take."`
	Counterexample string `col:"counterexample,null,json" doc:"The smallest input that was found to diverge."`
	RecordedAt     string `col:"recorded_at" doc:"When, in UTC, as YYYY-MM-DD HH:MM:SS."`
}

// Divergence is a row of divergences.
type Divergence struct {
	SessionID  string `col:"session_id,index" doc:"The session."`
	Number     int    `col:"number,index" doc:"The result, as in claims."`
	ClaimID    string `col:"claim_id" doc:"The claim's id."`
	InputID    string `col:"input_id" doc:"The input."`
	Path       string `col:"path" doc:"JSON pointer into the observation, from the probe's id on."`
	Source     string `col:"source,json" doc:"The source's value, normalised."`
	Target     string `col:"target,json" doc:"The target's value, normalised."`
	Why        string `col:"why" doc:"How they differ."`
	PolicyID   string `col:"policy_id" doc:"The policy under which they were compared."`
	Mandatory  bool   `col:"mandatory" doc:"Whether it counts: it is not in an optional probe or under an exclusion."`
	ExcludedBy string `col:"excluded_by,null" doc:"The exclusion that covers it."`
}

// Demand is a row of _demands.
type Demand struct {
	Position       int    `col:"position" doc:"Order in the manifest."`
	ClaimID        string `col:"claim_id" doc:"The claim's id."`
	Kind           string `col:"kind" doc:"Its kind."`
	Mandatory      bool   `col:"mandatory" doc:"Whether it can decide the verdict."`
	ManifestDigest string `col:"manifest_digest" doc:"The manifest as it is now."`
	TargetDigest   string `col:"target_digest" doc:"The target as it is now."`
}

// Concern is a row of _concerns.
type Concern struct {
	Position int    `col:"position" doc:"Order of mention."`
	Kind     string `col:"kind" doc:"What sort of thing was noticed."`
	Detail   string `col:"detail" doc:"What it is."`
}

// The tables of assurance sessions.
var (
	Sessions = Declare[Session]("sessions", "One row for each session of hc assure or hc repair.",
		"SELECT session_id, state FROM sessions WHERE state <> 'COMPLETED'")
	Claims = Declare[Claim]("claims", "One row for each time that a claim was evaluated.",
		"SELECT session_id, claim_id, status, counterexample FROM claims WHERE status = 'DIVERGED'")
	Divergences = Declare[Divergence]("divergences", "One row for each recorded place at which source and target differ.",
		"SELECT path, COUNT(*) AS n FROM divergences WHERE mandatory GROUP BY path")
	Demands  = Declare[Demand]("_demands", "The claims that a session must meet now. It has rows only while a verdict is given.")
	Concerns = Declare[Concern]("_concerns", "What else was noticed about a session. It has rows only while a verdict is given.")
)

package schema

// Effect is a row of effects.
type Effect struct {
	EffectID     string `col:"effect_id,key" doc:"Its id, for hc effect resolve."`
	Scope        string `col:"scope,index,null" doc:"The scope in which it runs at most once; NULL if that is a session."`
	SessionID    string `col:"session_id" doc:"The session that it is stored under; for a scoped effect, a hash of the scope."`
	ActionType   string `col:"action_type" doc:"The action, such as charge."`
	Target       string `col:"target" doc:"What it acts on."`
	EffectClass  string `col:"effect_class" doc:"pure, idempotent, reversible or irreversible."`
	Status       string `col:"status" doc:"committed, failed or compensated; or, while it runs or its outcome is unknown, executing or pending."`
	PayloadHash  string `col:"payload_hash" doc:"The hash of its payload or command."`
	ResponseHash string `col:"response_hash,null" doc:"The hash of its result. Results themselves may be sensitive, and are in no table."`
	CreatedAt    string `col:"created_at" doc:"When it was first claimed, in UTC, as YYYY-MM-DD HH:MM:SS."`
	UpdatedAt    string `col:"updated_at" doc:"When it last changed."`
	CommittedAt  string `col:"committed_at,null" doc:"When it was committed."`
}

// Effects is the table of guarded side effects.
var Effects = Declare[Effect]("effects", "One row for each side effect in the project's effect store.",
	"SELECT effect_id, action_type, target FROM effects WHERE status IN ('pending', 'executing', 'failed')")

package sqldb

import "context"

// Columns names the columns of a statement's result, at a small part of the cost of running it.
func (db *DB) Columns(ctx context.Context, statement string) (names []string, err error) {
	defer survive(&err)
	if len(statement) > MaxStatementBytes {
		return nil, errTooLong
	}
	s := db.Statement(ctx, statement, Unwanted{})
	defer s.session.budget.release(false)
	engine := s.engine()
	engineState.RLock()
	defer engineState.RUnlock()
	p, err := s.bind(engine)
	if err != nil {
		return nil, err
	}
	for _, column := range p.columns {
		names = append(names, column.Name)
	}
	return names, nil
}

package grammar

/*
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } Node;
typedef struct { void *payload; uint32_t offset; } State;
typedef struct { void *payload; bool (*progress)(State *); } Options;
typedef struct { Options options; bool stopped; } Run;

void ts_query_cursor_exec_with_options(void *, const void *, Node, const Options *);

static bool is_stopped(State *state) { return __atomic_load_n((bool *)state->payload, __ATOMIC_RELAXED); }
static void stop(Run *run) { __atomic_store_n(&run->stopped, true, __ATOMIC_RELAXED); }

static Run *start(void *cursor, const void *query, const Node *root) {
	Run *run = calloc(1, sizeof(Run));
	run->options = (Options){&run->stopped, is_stopped};
	ts_query_cursor_exec_with_options(cursor, query, *root, &run->options);
	return run;
}
*/
import "C"

import (
	"context"
	"iter"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Matches runs a query, and ends early once ctx is done. A match is valid until the next one.
//
// The binding's own way to stop a query, MatchesWithOptions, leaves C with a pointer to memory that Go collects.
// So the cursor is started again here, through the C value that is the first field of each of the binding's types.
func Matches(ctx context.Context, cursor *sitter.QueryCursor, query *sitter.Query, root *sitter.Node) iter.Seq[*sitter.QueryMatch] {
	return func(yield func(*sitter.QueryMatch) bool) {
		matches := cursor.Matches(query, root, nil)
		run := C.start(*(*unsafe.Pointer)(unsafe.Pointer(cursor)), *(*unsafe.Pointer)(unsafe.Pointer(query)), (*C.Node)(unsafe.Pointer(root)))
		stopped := make(chan struct{})
		release := context.AfterFunc(ctx, func() {
			C.stop(run)
			close(stopped)
		})
		defer func() {
			if !release() {
				<-stopped
			}
			C.free(unsafe.Pointer(run))
		}()
		for ctx.Err() == nil {
			if match := matches.Next(); match == nil || !yield(match) {
				return
			}
		}
	}
}

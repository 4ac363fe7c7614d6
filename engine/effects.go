package engine

import (
	"github.com/hc/hc/engine/guard"
	"github.com/hc/hc/engine/internal/workspace"
)

// DefaultEffectStore is where an effect store is, from the project's root.
const DefaultEffectStore = workspace.DefaultEffectStore

// EffectStore returns the path of the project's effect store, which need not exist. It reads no settings
// and knows no language, so that every folder of a project finds the same store whatever state its code is in.
// A linked git worktree uses the main checkout's.
func EffectStore(opts Options) string { return EffectStores(opts).Path }

// EffectStores returns EffectStore with the stores that exist in the repository's linked worktrees, which count too.
func EffectStores(opts Options) guard.Stores { return opts.internal().EffectStores() }

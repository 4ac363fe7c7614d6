package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/hc/hc/engine/internal/cache"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/project"
)

func thisBuild() string { return strconv.FormatUint(cache.BuildIdentity(), 16) }

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

// AsSealed returns the code as it was at sealing, or nil if this build sealed it.
// A changed file whose old content git does not have stays as it is now, and then whole is false.
func (c SealedCode) AsSealed(ctx context.Context, sealedAt time.Time) (_ contract.Code, whole bool, err error) {
	if c.seal.Build == thisBuild() || c.seal.Files == nil {
		return nil, false, nil
	}
	var committed map[string][]byte
	if repository, err := git.Open(c.Root()); err == nil {
		committed, _ = repository.Rewind(ctx, repository.HeadAt(ctx, sealedAt), project.MayRead) // without it, less is known
	}
	opts, p, sealed := c.Workspace().Options, c.Workspace().Project, slices.Sorted(slices.Values(c.seal.Files))
	opts.Overlay, whole = project.Overlay{}, true
	for _, file := range p.Files() {
		if _, was := slices.BinarySearch(sealed, file.Rel); !was && !file.Excluded {
			opts.Overlay[file.Path] = nil
		}
	}
	for _, rel := range sealed {
		path, digest := filepath.Join(c.Root(), rel), c.seal.Digests[rel]
		now, unread := p.Read(path)
		old, differs := committed[path]
		switch {
		case digest != "" && unread == nil && digestOf(now) == digest:
		// The first release sealed no digests, so its commit has to stand for the files that were written since.
		case digest == "" && (cache.IsUnchangedSince(path, sealedAt) || committed != nil && !differs && unread == nil):
		case old != nil && (digest == "" || digestOf(old) == digest):
			opts.Overlay[path] = old
		default:
			whole = false
		}
	}
	snapshot, err := OpenSnapshot(opts)
	return SealedCode{snapshot, c.seal, map[string]string{}}, whole, err
}

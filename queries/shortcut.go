package queries

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/schema"
)

// onlyKind matches a condition that tests nothing but the witness's kind. Such an excuse holds whatever else is observed.
const onlyKind = `^(?:TRUE|w\.kind (=|<>|IN|NOT IN) \(?('[^']+'(?:, '[^']+')*)\)?)$`

// Shortcut tells Go when it may stop observing: at a row that is sure to meet an excuse with one of these effects.
func Shortcut(effects ...schema.ExcuseEffect) schema.Shortcut {
	return builtIn.shortcut(effects...)
}

func (all certainties) shortcut(effects ...schema.ExcuseEffect) schema.Shortcut {
	return func(miss schema.MissKind, witness *schema.Table, kind string) bool {
		return slices.ContainsFunc(all()[miss], func(c certainty) bool {
			return c.witness == witness.Name && slices.Contains(c.kinds, kind) != c.except && slices.Contains(effects, c.effect)
		})
	}
}

// certainty is an excuse that holds for each row of these kinds, or with except for each row of another.
type certainty struct {
	witness string
	kinds   []string
	except  bool
	effect  schema.ExcuseEffect
}

// certainties are worked out when they are first needed.
type certainties func() map[schema.MissKind][]certainty

var builtIn = certaintiesOf(Excuses)

func certaintiesOf(excuses func() []Excuse) certainties {
	return sync.OnceValue(func() map[schema.MissKind][]certainty {
		all, pattern := map[schema.MissKind][]certainty{}, regexp.MustCompile(onlyKind)
		for _, e := range excuses() {
			if match := pattern.FindStringSubmatch(e.Condition); match != nil {
				c := certainty{e.Witness, strings.Split(strings.Trim(match[2], "'"), "', '"), match[1] != "=" && match[1] != "IN", e.Effect}
				if match[2] == "" {
					c.kinds = nil
				}
				for _, miss := range e.misses() {
					all[miss] = append(all[miss], c)
				}
			}
		}
		return all
	})
}

package stdlib

import (
	"hash/fnv"
	"strconv"
	"strings"
	"sync/atomic"
)

// nameShards is how many blocks the name index is spread over, so that a lookup decodes little.
const nameShards = 256

// shards holds the rows of those that have been decoded.
var shards [nameShards]atomic.Pointer[string]

// Definers returns, as sorted "module:Qualname", every class that in some version defines this
// member or gains it from a base other than its first.
func Definers(name string) []string {
	return strings.Fields(findName(name).definers)
}

// Spelled reports whether any version has a module, module member, class member or instance
// attribute of this name, or source that stores an attribute of this name on any object.
func Spelled(name string) bool {
	return findName(name).spelled != ""
}

// Exporters returns the public modules that offer this public name, the most usual first.
func Exporters(name string, minor int) []string {
	var modules []string
	for entry := range strings.FieldsSeq(findName(name).exporters) {
		module, mask, _ := strings.Cut(entry, "=")
		if versionMask(parseHex(mask))&maskOf(minor) != 0 {
			modules = append(modules, module)
		}
	}
	return modules
}

// Subclasses returns, sorted, the classes that derive from class at any distance in some version,
// by their declared or their real bases. Classes are named "module:Qualname", after the module
// whose declarations hold the class statement.
func Subclasses(class string) []string {
	var subclasses string
	if strings.Contains(class, ":") {
		splitRow(indexColumns(class), &subclasses)
	}
	return strings.Fields(subclasses)
}

type nameRow struct{ spelled, definers, exporters string }

func findName(name string) (row nameRow) {
	if !strings.Contains(name, ":") {
		splitRow(indexColumns(name), &row.spelled, &row.definers, &row.exporters)
	}
	return row
}

// indexColumns returns what follows the key in its row of the name index, if it has one.
func indexColumns(key string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(key)) // a hash never fails
	number := hash.Sum32() % nameShards
	rows := shards[number].Load()
	if rows == nil {
		rows = new(string)
		if shard, ok := findBlock("#" + strconv.FormatUint(uint64(number), 16)); ok {
			shard.borrowRows(func(borrowed string) { *rows = strings.Clone(borrowed) })
		}
		shards[number].Store(rows)
	}
	line, ok := findRow(*rows, key)
	if !ok {
		return ""
	}
	return strings.TrimPrefix(line[len(key):], "\t")
}

package stdlib_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hc/hc/extract/stdlib"
)

const (
	oldest = stdlib.OldestMinor
	newest = stdlib.NewestMinor
)

func TestHasModule(t *testing.T) {
	for _, c := range []struct {
		module string
		minor  int
		want   bool
	}{
		{"imp", 11, true}, {"imp", 12, false}, {"imp", 0, true},
		{"imp", 3, true}, {"imp", -1, true}, {"imp", 99, false},
		{"tomllib", 10, false}, {"tomllib", 11, true},
		{"zoneinfo", 8, false}, {"formatter", 9, true}, {"formatter", 10, false},
		{"os.path", 12, true}, {"os.paths", 12, false}, {"xml.parsers.expat.errors", 12, true},
		{"this", 12, true}, {"antigravity", 12, true}, {"idlelib.editor", 12, true},
		{"test.support.os_helper", 12, true}, {"encodings.cp1252", 12, true},
		{"winreg", 8, true}, {"_overlapped", 8, true}, {"_scproxy", 12, true}, {"_sre", 12, true},
		{"requests", 0, false}, {"", 0, false}, {".", 0, false}, {"os.", 0, false},
		{"#0", 0, false}, {"os\t1ff", 0, false}, {"this.that", 0, false},
	} {
		if got := stdlib.HasModule(c.module, c.minor); got != c.want {
			t.Errorf("HasModule(%q, %d) = %v", c.module, c.minor, got)
		}
		if _, got := stdlib.Declarations(c.module, c.minor); got != c.want {
			t.Errorf("Declarations(%q, %d) is ok: %v", c.module, c.minor, got)
		}
	}
}

func TestModuleTraits(t *testing.T) {
	for module, want := range map[string][2]bool{
		"json": {true, false}, "os": {true, false}, "sys": {false, false}, "math.nope": {false, false},
		"_typeshed": {true, true}, "_typeshed.wsgi": {false, true}, "typing_extensions": {false, true},
	} {
		if got := [2]bool{stdlib.IsPackage(module), stdlib.IsStubOnly(module)}; got != want {
			t.Errorf("%s: package and stub-only are %v, want %v", module, got, want)
		}
	}
}

func TestSubmodules(t *testing.T) {
	want := []string{"error", "parse", "request", "response", "robotparser"}
	if got := stdlib.Submodules("urllib", 12); !slices.Equal(got, want) {
		t.Errorf("urllib holds %v", got)
	}
	checkList(t, stdlib.Submodules("", 12), "os json __future__", "imp os.path _typeshed #0")
	checkList(t, stdlib.Submodules("xml", 0), "dom etree", "ElementTree etree.ElementTree")
}

func TestVersions(t *testing.T) {
	for key, want := range map[string][2]int{
		"imp:":                              {oldest, 11},
		"imp:reload":                        {oldest, 11},
		"unittest:TestCase.assertEquals":    {oldest, 11},
		"datetime:UTC":                      {11, newest},
		"builtins:str.removeprefix":         {9, newest},
		"functools:cache":                   {9, newest},
		"typing:ParamSpec":                  {10, newest},
		"collections:Mapping":               {oldest, 9},
		"ast:Num":                           {oldest, 13},
		"pathlib:PosixPath.walk":            {12, newest},
		"threading:Thread.isAlive":          {oldest, oldest},
		"os:O_BINARY":                       {oldest, newest},
		"os:sys":                            {oldest, newest},
		"nt:_getfullpathname":               {oldest, newest},
		"sys:ps1":                           {oldest, newest},
		"sys:last_value":                    {oldest, newest},
		"http.client:NOT_FOUND":             {oldest, newest},
		"argparse:ArgumentParser._actions":  {oldest, newest},
		"argparse:Action.container":         {oldest, newest},
		"subprocess:Popen._handle":          {oldest, newest},
		"collections:OrderedDict.__class__": {oldest, newest},
		"http.client:HTTPConnection._HTTPConnection__state": {oldest, newest},
		"builtins:WindowsError":                             {oldest, newest},
		"builtins:exit":                                     {oldest, newest},
		"builtins:copyright":                                {oldest, newest},
		"builtins:__debug__":                                {oldest, newest},
		"builtins:__build_class__":                          {oldest, newest},
		"builtins:Any":                                      {},
		"builtins:sys":                                      {},
		"builtins:function":                                 {},
		"builtins:ellipsis":                                 {},
		"builtins:_T":                                       {},
		"builtins:str.":                                     {},
		"builtins:list.push":                                {},
		"os.path:joinn":                                     {},
		"datetime:now":                                      {},
		"nope:":                                             {},
	} {
		module, qualname, _ := strings.Cut(key, ":")
		first, last, ok := stdlib.Versions(module, qualname)
		if [2]int{first, last} != want || ok != (want[0] != 0) {
			t.Errorf("Versions(%s) = %d, %d, %v; want %v", key, first, last, ok, want)
		}
	}
}

func TestOnlyDynamicScopesAreOpen(t *testing.T) {
	for want, keys := range map[bool]string{
		true: `argparse:Namespace. types:SimpleNamespace. threading:local. optparse:Values. logging:LogRecord.
			ctypes:Structure. ctypes:CDLL. unittest.mock:MagicMock. types:ModuleType. types:GenericAlias.
			tempfile:_TemporaryFileWrapper. weakref:ProxyType. xmlrpc.client:ServerProxy. idlelib: _overlapped:`,
		false: `builtins:object. builtins:dict. builtins:type. pathlib:Path. enum:Enum. enum:EnumMeta.
			unittest:TestCase. logging:Logger. argparse:ArgumentParser. typing: collections: unittest: ast: os:`,
	} {
		for key := range strings.FieldsSeq(keys) {
			module, class, _ := strings.Cut(key, ":")
			if _, _, got := stdlib.Versions(module, class+"__getattr__"); got != want {
				t.Errorf("%s__getattr__ exists: %v", key, got)
			}
		}
	}
}

func TestDeclarations(t *testing.T) {
	for _, c := range []struct {
		module string
		minor  int
		want   string
	}{
		{"queue", 12, "\n_T = TypeVar('_T')\n"},
		{"queue", 12, "\n    def get(self, block: bool=True, timeout: float | None=None) -> _T: ...\n"},
		{"queue", 12, "\nimport threading as threading\n"},
		{"queue", 12, `__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "SimpleQueue"]`},
		{"json", 0, "\nfrom json.decoder import JSONDecoder as JSONDecoder\n"},
		{"asyncio.queues", 12, "\n    async def get(self) -> _T: ...\n"},
		{"asyncio.tasks", 9, "\n@overload\n@__runtime__\nasync def sleep(delay, result=..., *, loop=...): ...\n"},
		{"ast", 12, "\n    @__runtime__\n    def __init__(self, /, *args, **kwargs): ...\n"},
		// The stub's socket is the class, and the real module's is the module.
		{"http.client", 12, "\nimport socket as socket\n"},
		{"http.client", 12, "\nfrom socket import socket as _stub_socket\n"},
		// An alias of the builtin in new versions and a class in old ones must not derive from itself.
		{"asyncio.exceptions", 0, "\nclass TimeoutError(_stub_builtins_TimeoutError):"},
		{"idlelib", 12, "def __getattr__(name): ...\n"},
	} {
		if text, _ := stdlib.Declarations(c.module, c.minor); !strings.Contains(string(text), c.want) {
			t.Errorf("%s in minor %d lacks %q", c.module, c.minor, c.want)
		}
	}
}

func TestDeclarationsLeaveOutWhatInferenceIgnores(t *testing.T) {
	for module, text := range allDeclarations(t, 0) {
		for _, unwanted := range []string{"import *", "from .", "@deprecated", "@abstractmethod", "@type_check_only", "@disjoint_base", ".setter\n", "\nif "} {
			if strings.Contains(text, unwanted) {
				t.Errorf("%s contains %q", module, unwanted)
			}
		}
	}
	if got := stdlib.Definers("__getattribute__"); !slices.Equal(got, []string{"builtins:object"}) {
		t.Errorf("__getattribute__ is on %v", got)
	}
}

func TestClassIndexes(t *testing.T) {
	checkList(t, stdlib.Definers("move_to_end"), "collections:OrderedDict", "builtins:dict")
	checkList(t, stdlib.Definers("assertEquals"), "unittest.case:TestCase", "unittest.case:FunctionTestCase")
	// ThreadingTCPServer(ThreadingMixIn, TCPServer) has one name from each base.
	checkList(t, stdlib.Definers("server_bind"), "socketserver:ThreadingTCPServer", "")
	checkList(t, stdlib.Definers("daemon_threads"), "socketserver:ThreadingMixIn", "socketserver:ThreadingTCPServer")
	checkList(t, stdlib.Subclasses("builtins:OSError"), "builtins:BrokenPipeError urllib.error:HTTPError", "builtins:OSError builtins:KeyError")
	checkList(t, stdlib.Subclasses("typing:Mapping"), "builtins:dict collections:Counter", "builtins:list")
	checkList(t, stdlib.Subclasses("builtins:dict"), "_strptime:TimeRE", "")
	if got := slices.Concat(stdlib.Definers("builtins:dict"), stdlib.Subclasses("append"), stdlib.Definers("")); len(got) > 0 {
		t.Errorf("keys of the wrong form found %v", got)
	}
}

func TestSpelled(t *testing.T) {
	for name, want := range map[string]bool{
		"minidom": true, "assertEquals": true, "O_BINARY": true, "_actions": true, "__wrapped__": true,
		"refresh_token": false, "SupportsRichComparisonT": false, "": false, "builtins:dict": false,
	} {
		if stdlib.Spelled(name) != want {
			t.Errorf("Spelled(%q) is not %v", name, want)
		}
	}
}

func TestExporters(t *testing.T) {
	for name, want := range map[string]string{
		"Optional": "typing", "Path": "pathlib zipfile", "OrderedDict": "collections typing",
		"dataclass": "dataclasses", "sys": "", "_T": "", "Self": "typing",
	} {
		if got := strings.Join(stdlib.Exporters(name, 12), " "); got != want {
			t.Errorf("Exporters(%q) = %q, want %q", name, got, want)
		}
	}
	checkList(t, stdlib.Exporters("Self", 10), "", "typing typing_extensions")
	checkList(t, stdlib.Exporters("Self", 0), "typing", "")
}

func TestConcurrentFirstUse(t *testing.T) {
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			text, _ := stdlib.Declarations("wave", 12)
			if !strings.Contains(string(text), "class Wave_read") || !stdlib.Spelled("getnframes") {
				t.Error("wave is incomplete")
			}
			clear(text)
		})
	}
	group.Wait()
}

func checkList(t *testing.T, got []string, present, absent string) {
	t.Helper()
	for want, items := range map[bool]string{true: present, false: absent} {
		for item := range strings.FieldsSeq(items) {
			if slices.Contains(got, item) != want {
				t.Errorf("%q listed: %v, want %v", item, !want, want)
			}
		}
	}
}

package lsp

// The parts of the Language Server Protocol 3.17 that the server uses, under the specification's names.

// Error codes that the protocol adds to those of JSON-RPC.
const (
	codeServerNotInitialized = -32002
	codeRequestCancelled     = -32800
	codeContentModified      = -32801
)

// Numbers of the protocol's enumerations.
const (
	severityError   = 1
	severityWarning = 2
	messageWarning  = 2
	syncIncremental = 2
	fileCreated     = 1
	fileDeleted     = 3
)

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) isBefore(other position) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Character < other.Character
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// touches counts the ends too, as a cursor often stands just after a name.
func (r textRange) touches(other textRange) bool {
	return !r.End.isBefore(other.Start) && !other.End.isBefore(r.Start)
}

type diagnostic struct {
	Range    textRange `json:"range"`
	Severity int       `json:"severity"`
	Code     string    `json:"code"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type workspaceFolder struct{ URI string }

type initializeParams struct {
	RootURI, RootPath string
	WorkspaceFolders  []workspaceFolder
	Capabilities      struct {
		General   struct{ PositionEncodings []encoding }
		Workspace struct {
			WorkspaceEdit         struct{ DocumentChanges bool }
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
		}
	}
}

// documentParams has the fields of every message about one document.
type documentParams struct {
	TextDocument struct {
		URI, LanguageID, Text string
		Version               int
	}
	ContentChanges []struct {
		Range *textRange
		Text  string
	}
	Position position
	Range    textRange
	Context  struct{ Only []string }
}

type foldersParams struct {
	Event struct{ Added, Removed []workspaceFolder }
}

type watchedFilesParams struct {
	Changes []struct {
		URI  string
		Type int
	}
}

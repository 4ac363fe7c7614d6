package tools

// MaxItems is the longest list that a server sends.
const MaxItems = 1000

// ListArguments is the argument of a tool whose answer holds lists.
type ListArguments struct {
	Limit int `json:"limit,omitempty" jsonschema:"Most items in each list (default 50)"`
}

// Omissions is the part of a result that counts, by the path of each list, the items that were left out.
type Omissions struct {
	Omitted map[string]int `json:"omitted,omitempty"`
}

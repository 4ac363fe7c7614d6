package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/engine/internal/canon"
)

const sourceRoot, targetRoot = "$SOURCE_ROOT", "$TARGET_ROOT"

func (r *reader) system(n canon.Node, name, root string) System {
	defer r.blame("bad_system")()
	n.Only("id", "kind", "command", "root", "env", "timeout_s", "capture_limit_bytes", "service")
	s := System{
		ID:                id(n.Get("id"), name),
		Kind:              r.choice(n.Get("kind"), "bad_system_kind", "process", "process", "service"),
		Command:           r.command(n.Get("command")),
		Root:              filled(n.Get("root"), root),
		Env:               r.env(n.Get("env")),
		TimeoutS:          r.timeout(n.Get("timeout_s"), 0),
		CaptureLimitBytes: count(n.Get("capture_limit_bytes"), 1<<20, 1, maxCapture),
	}
	if service := n.Get("service"); s.Kind == "service" {
		s.Service = r.service(service)
	} else if service.Value != nil {
		service.Refuse(`needs "kind": "service"`)
	}
	return s
}

func (r *reader) target(n canon.Node, source System) (s System) {
	defer r.blame("bad_system")()
	if n.Get("same_as_source").Value == true {
		n.Only("same_as_source", "id", "root")
		s = source
		s.ID, s.Root = id(n.Get("id"), "after"), filled(n.Get("root"), targetRoot)
	} else {
		s = r.system(n, "after", targetRoot)
	}
	if s.ID == source.ID {
		r.refuse(n.Get("id"), "same_system_id", "both systems have the id %q", s.ID)
	}
	return s
}

func (r *reader) command(n canon.Node) []string {
	defer r.blame("bad_command")()
	if list, _ := n.Value.([]any); len(list) == 0 || list[0] == "" {
		n.Refuse(`must be a program and its arguments, such as ["python3", "main.py"]; no shell is used`)
	}
	command := n.Texts()
	if slices.ContainsFunc(command, hasNUL) {
		n.Refuse("must not hold a NUL character")
	}
	r.keepSecretOut(n, strings.Join(command, " "))
	return command
}

func (r *reader) env(n canon.Node) Env {
	n.Only("allow", "set")
	env := Env{
		Allow: textsOr(n.Get("allow"), strings.Fields("PATH SYSTEMROOT SYSTEMDRIVE WINDIR PATHEXT COMSPEC TEMP TMP HOME USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA")...),
		Set:   textMap(n.Get("set")),
	}
	for _, name := range keys(n.Get("set")) {
		variable := n.Get("set").Get(name)
		if !isVariable(name) || hasNUL(env.Set[name]) {
			variable.Refuse("cannot be put in an environment")
		}
		r.keepSecretOut(variable, name+"="+env.Set[name])
	}
	return env
}

func (r *reader) service(n canon.Node) *Service {
	ready := n.Only("ready", "port_env").Get("ready").Only("http", "tcp")
	s := &Service{Ready{ready.Get("http").Text(), ready.Get("tcp").Bool()}, textOr(n.Get("port_env"), "PORT")}
	if s.Ready.TCP == (s.Ready.HTTP != "") {
		r.refuse(ready, "service_without_ready", `must be either {"http": "/path"} or {"tcp": true}`)
	} else if _, err := (Request{Path: s.Ready.HTTP}).Address(0); err != nil && !s.Ready.TCP {
		r.refuse(ready.Get("http"), "bad_http_request", "%v", err)
	}
	if !isVariable(s.PortEnv) {
		n.Get("port_env").Refuse("must be the name of an environment variable")
	}
	return s
}

func hasNUL(text string) bool { return strings.Contains(text, "\x00") }

func isVariable(name string) bool { return name != "" && !strings.ContainsAny(name, "=\x00") }

var credential = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b|\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{20,}|\bxox[abprs]-[\w-]{10,}|\bsk-[\w-]{20,}|` +
		`-----BEGIN [A-Z ]*PRIVATE KEY-----|\bBearer [\w.~+/=-]{16,}|(?i:\b(?:password|passwd|secret|token|api[_-]?key)=\S)`)
})

func (r *reader) keepSecretOut(n canon.Node, text string) {
	if credential().MatchString(text) {
		r.refuse(n, "secret_in_manifest", "looks like a credential, and the manifest is kept as evidence; set it in your environment and name it in env.allow")
	}
}

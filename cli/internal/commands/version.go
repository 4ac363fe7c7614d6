package commands

import "runtime/debug"

// release is the version of the program and of the wheel, whose build reads this line.
const release = "0.1.0"

// version adds the commit, if the go command recorded one.
func version() string {
	build, _ := debug.ReadBuildInfo()
	return release + commitOf(build)
}

func commitOf(build *debug.BuildInfo) string {
	if build == nil {
		return ""
	}
	const shortHash = 12
	var commit, dirty string
	for _, setting := range build.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = "+" + setting.Value[:min(shortHash, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			dirty = ".dirty"
		}
	}
	if commit == "" {
		return ""
	}
	return commit + dirty
}

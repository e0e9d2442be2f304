package servers

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// The programs.
const (
	claudeCode    = "Claude Code"
	claudeDesktop = "Claude Desktop"
	cursor        = "Cursor"
	vsCode        = "VS Code"
	codex         = "Codex"
	gemini        = "Gemini CLI"
	zed           = "Zed"
	windsurf      = "Windsurf"
)

// Source is a place in a program's config where servers are listed.
type Source struct {
	// ID stands before a server's name, where that is ambiguous.
	ID, Program, File string
	// InProject is set for a file in a project's folder, which someone else may have written.
	InProject bool
	// folder is the project's, or the working directory.
	folder string
	// path leads through the file's objects to the servers.
	path []string
}

// Yields reports whether the program's servers leave a plain name to those of the other programs.
func (s Source) Yields() bool {
	return slices.Contains([]string{codex, gemini, zed, windsurf}, s.Program)
}

// sources lists the places. Of those with one ID, the first that has a name counts.
func sources() []Source {
	folders := projectFolders()
	root := folders[len(folders)-1]
	var all []Source
	user := func(id, program, file string, path ...string) {
		all = append(all, Source{ID: id, Program: program, File: file, folder: root, path: path})
	}
	if home, err := os.UserHomeDir(); err == nil {
		file := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
		for _, folder := range folders {
			user("claude-code", claudeCode, file, "projects", filepath.ToSlash(folder), "mcpServers")
		}
		user("claude-code", claudeCode, file, "mcpServers")
		user("cursor", cursor, filepath.Join(home, ".cursor", "mcp.json"), "mcpServers")
		user("codex", codex, filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"), "mcp_servers")
		user("gemini", gemini, filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "settings.json"), "mcpServers")
		user("zed", zed, filepath.Join(zedFolder(runtime.GOOS, home), "settings.json"), "context_servers")
		user("windsurf", windsurf, filepath.Join(home, ".codeium", "windsurf", "mcp_config.json"), "mcpServers")
	}
	if configs, err := os.UserConfigDir(); err == nil {
		user("claude-desktop", claudeDesktop, filepath.Join(configs, "Claude", "claude_desktop_config.json"), "mcpServers")
		for _, edition := range []string{"Code", "Code - Insiders", "VSCodium"} {
			settings := filepath.Join(configs, edition, "User")
			user("vscode", vsCode, filepath.Join(settings, "mcp.json"), "servers")
			user("vscode", vsCode, filepath.Join(settings, "settings.json"), "mcp", "servers")
			profiles, _ := os.ReadDir(filepath.Join(settings, "profiles")) // most people have none
			for _, profile := range profiles {
				user("vscode", vsCode, filepath.Join(settings, "profiles", profile.Name(), "mcp.json"), "servers")
			}
		}
	}
	for _, folder := range folders {
		project := func(id, program, name, key string) {
			file := filepath.Join(folder, name)
			if !slices.ContainsFunc(all, func(s Source) bool { return s.File == file }) { // in the home directory, it is the user's own
				all = append(all, Source{ID: id + "-project", Program: program, File: file, InProject: true, folder: folder, path: []string{key}})
			}
		}
		project("claude-code", claudeCode, ".mcp.json", "mcpServers")
		project("cursor", cursor, ".cursor/mcp.json", "mcpServers")
		project("vscode", vsCode, ".vscode/mcp.json", "servers")
		project("codex", codex, ".codex/config.toml", "mcp_servers")
		project("gemini", gemini, ".gemini/settings.json", "mcpServers")
		project("zed", zed, ".zed/settings.json", "context_servers")
	}
	return all
}

// zedFolder is under ~/.config on macOS too.
func zedFolder(goos, home string) string {
	configs, err := os.UserConfigDir()
	switch {
	case goos == "darwin" || err != nil:
		return filepath.Join(home, ".config", "zed")
	case goos == "windows":
		return filepath.Join(configs, "Zed")
	}
	return filepath.Join(configs, "zed")
}

// projectFolders is the working directory and, inside a Git repository, its parents up to the repository's root.
func projectFolders() []string {
	cwd, _ := os.Getwd() // without one, the paths are relative
	var folders []string
	for folder := cwd; !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folders
		}
	}
	return folders[:1]
}

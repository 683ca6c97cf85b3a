package environ

import (
	"strings"
	"unicode"
)

// isNoise reports whether a variable says only who started the run, from where
// and when. Anything that could change what a tool decides must not be listed:
// CI, LANG, TZ, HOME and NODE_OPTIONS all count.
func isNoise(name string) bool {
	switch name {
	case "_", "PWD", "OLDPWD", "SHLVL", "SHELL", "PS1", "PS2", "PS3", "PS4", "PROMPT", "PROMPT_COMMAND", "RPROMPT",
		"EDITOR", "VISUAL", "PAGER", "MANPAGER", "MANPATH", "INFOPATH", "BROWSER", "MAIL", "MOTD_SHOWN",
		"HOSTNAME", "TMPDIR", "TMP", "TEMP", "ZDOTDIR", "USER_ZDOTDIR", "FPATH", "ZSH", "P9K_TTY", "P9K_SSH", "_P9K_TTY":
		return true // the shell
	case "TERM", "TERMINFO", "TERMINFO_DIRS", "TERMCAP", "COLORTERM", "COLORFGBG", "COLUMNS", "LINES", "TTY", "GPG_TTY",
		"NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "LS_COLORS", "LSCOLORS", "LESS", "LESSOPEN", "LESSCLOSE",
		"STY", "WINDOW", "WINDOWID", "VTE_VERSION", "SESSION_MANAGER", "SECURITYSESSIONID", "LaunchInstanceID",
		"COMMAND_MODE", "SYSTEMD_EXEC_PID", "INVOCATION_ID", "JOURNAL_STREAM", "MANAGERPID", "WSL_INTEROP",
		"XDG_SEAT", "XDG_VTNR", "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID", "DBUS_SESSION_BUS_ADDRESS", "NVIM":
		return true // the terminal and the login
	case "GIT_EXEC_PATH", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_ASKPASS", "GIT_TERMINAL_PROMPT",
		"GIT_REFLOG_ACTION", "GIT_OPTIONAL_LOCKS", "GIT_MERGE_AUTOEDIT", "HUSKY", "LEFTHOOK", "PRE_COMMIT":
		return true // git's hooks
	case "CLAUDECODE", "AI_AGENT", "AGENT", "GEMINI_CLI", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID", "GEMINI_CWD",
		"GH_PAGER", "COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath", "TRACEPARENT", "TRACESTATE",
		"OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE":
		return true // coding agents
	case "INIT_CWD", "NODE", "COLOR", "PROJECT_CWD", "BERRY_BIN_FOLDER", "COREPACK_ROOT", "PNPM_SCRIPT_SRC_DIR",
		"FNM_MULTISHELL_PATH", "HYPERFINE_RANDOMIZED_ENVIRONMENT_OFFSET", "HYPERFINE_ITERATION", "MAKELEVEL", "MAKE_TERMOUT", "MAKE_TERMERR":
		return true // script runners
	}
	// A name with no letter is no setting, and a hook's shell drops it on the way.
	return !strings.ContainsFunc(name, unicode.IsLetter) || isRunIdentifier(name) || hasPrefix(name,
		"HYPERFIXER_", "npm_", "HIST", "SSH_", "TERM_", "LC_TERMINAL", "TMUX", "ZELLIJ", "ITERM_", "KITTY_", "WEZTERM_",
		"ALACRITTY_", "GHOSTTY_", "KONSOLE_", "GNOME_TERMINAL_", "WT_", "WARP_", "VSCODE_", "TERMINAL_", "XDG_SESSION_",
		"XPC_", "__CF", "STARSHIP_", "ATUIN_", "DIRENV_", "__MISE_",
		"GIT_AUTHOR_", "GIT_COMMITTER_", "GITHEAD_", "GIT_PUSH_", "GIT_TRACE2_PARENT_", "PRE_COMMIT_",
		"CLAUDE_", "CURSOR_", "CODEX_")
}

// isRunIdentifier reports whether a variable tells one CI job from the next.
// A gate that acts on one of these is not judging the tree, and should have no inputs.
func isRunIdentifier(name string) bool {
	switch name {
	case "GITHUB_SHA", "GITHUB_JOB", "GITHUB_ACTION", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE",
		"GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH", "GITHUB_WORKSPACE", "GITHUB_TOKEN", "GITHUB_TRIGGERING_ACTOR",
		"GITHUB_REF", "GITHUB_REF_NAME", "GITHUB_REF_PROTECTED", "GITHUB_HEAD_REF", "GITHUB_RETENTION_DAYS", "ImageVersion",
		"BUILD_ID", "BUILD_NUMBER", "BUILD_TAG", "BUILD_URL", "BUILD_DISPLAY_NAME", "EXECUTOR_NUMBER", "NODE_NAME",
		"JENKINS_NODE_COOKIE", "JOB_COMPLETION_INDEX", "CI_REPOSITORY_URL", "CI_PROJECT_DIR", "CI_BUILDS_DIR",
		"CI_REGISTRY_PASSWORD", "CI_DEPENDENCY_PROXY_PASSWORD", "CI_OPEN_MERGE_REQUESTS":
		return true
	}
	return hasPrefix(name,
		"GITHUB_RUN_", "GITHUB_ACTION_", "GITHUB_ACTOR", "GITHUB_WORKFLOW", "RUNNER_", "ACTIONS_",
		"CI_JOB_", "CI_PIPELINE_", "CI_COMMIT_", "CI_RUNNER_", "CI_CONCURRENT_", "CI_MERGE_REQUEST_", "GITLAB_USER_",
		"BUILDKITE_", "CIRCLE_BUILD_", "CIRCLE_WORKFLOW_", "CIRCLE_JOB", "CIRCLE_SHA1")
}

func hasPrefix(name string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, canonical(prefix)) {
			return true
		}
	}
	return false
}

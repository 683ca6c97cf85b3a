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
		"HISTFILE", "HISTSIZE", "HISTFILESIZE", "HISTCONTROL", "HISTIGNORE", "HISTTIMEFORMAT",
		"HOSTNAME", "TMPDIR", "TMP", "TEMP", "ZDOTDIR", "USER_ZDOTDIR", "FPATH", "ZSH", "P9K_TTY", "P9K_SSH", "_P9K_TTY":
		return true // the shell
	case "TERM", "TERMINFO", "TERMINFO_DIRS", "TERMCAP", "COLORTERM", "COLORFGBG", "COLUMNS", "LINES", "TTY", "GPG_TTY",
		"NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "LS_COLORS", "LSCOLORS", "LESS", "LESSOPEN", "LESSCLOSE",
		"TERM_SESSION_ID", "TERM_FEATURES", "TERMINAL_EMULATOR", "WT_SESSION", "WT_PROFILE_ID", "WARP_IS_LOCAL_SHELL_SESSION",
		"STY", "WINDOW", "WINDOWID", "VTE_VERSION", "SESSION_MANAGER", "SECURITYSESSIONID", "LaunchInstanceID",
		"COMMAND_MODE", "SYSTEMD_EXEC_PID", "INVOCATION_ID", "JOURNAL_STREAM", "MANAGERPID", "WSL_INTEROP",
		"XDG_SEAT", "XDG_VTNR", "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID", "DBUS_SESSION_BUS_ADDRESS", "NVIM":
		return true // the terminal and the login
	case "GIT_EXEC_PATH", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "GIT_PAGER", "GIT_ASKPASS", "GIT_TERMINAL_PROMPT",
		"GIT_REFLOG_ACTION", "GIT_OPTIONAL_LOCKS", "GIT_MERGE_AUTOEDIT", "HUSKY", "LEFTHOOK", "PRE_COMMIT":
		return true // git's hooks
	case "CLAUDECODE", "AI_AGENT", "AGENT", "GEMINI_CLI", "GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID", "GEMINI_CWD",
		"CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PID", "CLAUDE_EFFORT", "CODEX_THREAD_ID", "CODEX_CI",
		"CURSOR_AGENT", "CURSOR_TRACE_ID", "CURSOR_PROJECT_DIR", "CURSOR_VERSION", "CURSOR_USER_EMAIL", "CURSOR_TRANSCRIPT_PATH",
		"GH_PAGER", "COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath", "TRACEPARENT", "TRACESTATE",
		"OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE":
		return true // coding agents
	case "INIT_CWD", "NODE", "COLOR", "PROJECT_CWD", "BERRY_BIN_FOLDER", "COREPACK_ROOT", "PNPM_SCRIPT_SRC_DIR",
		"FNM_MULTISHELL_PATH", "HYPERFINE_RANDOMIZED_ENVIRONMENT_OFFSET", "HYPERFINE_ITERATION", "MAKELEVEL", "MAKE_TERMOUT", "MAKE_TERMERR":
		return true // script runners
	case canonical("npm_config_ignore_scripts"), canonical("npm_config_if_present"), canonical("npm_config_script_shell"),
		canonical("npm_config_node_options"), canonical("npm_config_workspace"), canonical("npm_config_workspaces"),
		canonical("npm_config_include_workspace_root"):
		return false // these decide which scripts npm runs, and how
	}
	// A name with no letter is no setting, and a hook's shell drops it on the way.
	return !strings.ContainsFunc(name, unicode.IsLetter) || isRunIdentifier(name) || hasPrefix(name,
		"HYPERFIXER_", "npm_", "SSH_", "TERM_PROGRAM", "LC_TERMINAL", "TMUX", "ZELLIJ", "ITERM_", "KITTY_", "WEZTERM_",
		"ALACRITTY_", "GHOSTTY_", "KONSOLE_", "GNOME_TERMINAL_", "VSCODE_", "XDG_SESSION_",
		"XPC_", "__CF", "STARSHIP_", "ATUIN_", "DIRENV_", "__MISE_",
		"GIT_AUTHOR_", "GIT_COMMITTER_", "GITHEAD_", "GIT_PUSH_", "GIT_TRACE2_PARENT_", "PRE_COMMIT_",
		"CLAUDE_CODE_", "CODEX_SANDBOX", "CODEX_MANAGED_")
}

// isRunIdentifier reports whether a variable tells one CI job from the next.
// A gate that acts on one of these is not judging the tree, and should have no inputs.
// GITHUB_EVENT_NAME, GITHUB_BASE_REF and CI_NODE_INDEX count: tools choose by them what to check.
func isRunIdentifier(name string) bool {
	switch name {
	case "GITHUB_SHA", "GITHUB_JOB", "GITHUB_ACTION", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE",
		"GITHUB_STEP_SUMMARY", "GITHUB_EVENT_PATH", "GITHUB_WORKSPACE", "GITHUB_TOKEN", "GITHUB_TRIGGERING_ACTOR",
		"GITHUB_REF", "GITHUB_REF_NAME", "GITHUB_REF_PROTECTED", "GITHUB_HEAD_REF", "GITHUB_RETENTION_DAYS", "ImageVersion",
		"RUNNER_NAME", "RUNNER_TEMP", "RUNNER_TOOL_CACHE", "RUNNER_TRACKING_ID", "RUNNER_WORKSPACE", "RUNNER_PERFLOG", "RUNNER_DEBUG",
		"BUILD_ID", "BUILD_NUMBER", "BUILD_TAG", "BUILD_URL", "BUILD_DISPLAY_NAME", "EXECUTOR_NUMBER", "NODE_NAME",
		"JENKINS_NODE_COOKIE", "JOB_COMPLETION_INDEX", "CI_REPOSITORY_URL", "CI_PROJECT_DIR", "CI_BUILDS_DIR",
		"CI_REGISTRY_PASSWORD", "CI_DEPENDENCY_PROXY_PASSWORD", "CI_OPEN_MERGE_REQUESTS",
		"CI_TRACEPARENT", "CI_TRACESTATE", "CI_UPSTREAM_JOB_ID", "CI_UPSTREAM_PIPELINE_ID", "CI_TRIGGER_SHORT_TOKEN",
		"CI_CONFIG_REF_URI", "CI_BUILD_NETWORK_NAME", "CI_SERVER_REVISION":
		return true
	case "CI_JOB_IMAGE", "CI_MERGE_REQUEST_DIFF_BASE_SHA":
		return false // these decide what runs, and what it checks
	case "GITLAB_ENV", "RUNNER_TEMP_PROJECT_DIR", "CI_SERVER_TLS_CA_FILE", "GITHUB_ARTIFACTS", "GITHUB_ARTIFACTS_LIST":
		return true // paths in the job's own temporary folder
	}
	return hasPrefix(name,
		"GITHUB_RUN_", "GITHUB_ACTION_", "GITHUB_ACTOR", "GITHUB_WORKFLOW", "ACTIONS_RUNNER_",
		"ACTIONS_ID_TOKEN_", "ACTIONS_RUNTIME_", "ACTIONS_CACHE_", "ACTIONS_RESULTS_", "ACTIONS_ORCHESTRATION_",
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

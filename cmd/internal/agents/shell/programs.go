package shell

import (
	"slices"
	"strings"
)

// run follows one simple command. input is its here-document, if it has one.
func (w *walker) run(args []word, input *word, at places) outcome {
	if len(args) == 0 {
		return stay(at)
	}
	name := args[0].program()
	if o, wraps := wrapper(name); wraps {
		return w.unwrap(name, o, args[1:], input, at)
	}
	switch name {
	case "git":
		w.git(args[1:], at)
	case "cd", "pushd", "popd", "Set-Location":
		return w.move(name, args[1:], at)
	case "eval":
		return w.script(joinWords(args[1:]), at)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return w.subshell(at, func() { w.shell(args[1:], input, at) })
	case "pwsh", "powershell", "cmd":
		w.doubt(joinWords(args), at)
	case "exit":
		return outcome{}
	case ":", "true", "false", "echo", "printf", "cat", "pwd", "ls", "test", "[", "set", "sleep", "head", "tail", "grep", "wc", "date":
	default:
		if name == placeholder && slices.ContainsFunc(args, func(arg word) bool { return arg.text == "commit" || arg.text == "push" }) {
			w.git(args[1:], at) // such as "$GIT" commit
		}
		w.written = true
	}
	return stay(at)
}

// wrapper reports whether a program runs its operands as a command.
func wrapper(name string) (o options, wraps bool) {
	switch name {
	case "command", "builtin", "nohup", "setsid", "noglob":
	case "exec":
		o.short = "a"
	case "env":
		o = options{short: "uCSP", long: "--unset --chdir --split-string"}
	case "sudo", "doas":
		o = options{short: "CDghpRrTtUu", long: "--chdir --close-from --group --host --prompt --role --type --user"}
	case "time":
		o = options{short: "fo", long: "--format --output"}
	case "timeout", "gtimeout":
		o = options{short: "ks", long: "--kill-after --signal"}
	case "nice":
		o = options{short: "n", long: "--adjustment"}
	case "stdbuf":
		o.short = "ioe"
	case "xargs":
		o = options{short: "adEILnPs", attached: "eil", long: "--arg-file --delimiter --max-args --max-procs --max-chars"}
	default:
		return o, false
	}
	return o, true
}

func (w *walker) unwrap(name string, o options, args []word, input *word, at places) outcome {
	given, command := o.leading(args)
	inside := at
	for _, f := range given {
		switch name + " " + f.name {
		case "command -v", "command -V":
			return stay(at)
		case "env -C", "env --chdir", "sudo -D", "sudo --chdir":
			inside = inside.chdir(f.value)
		case "env -S", "env --split-string":
			return w.subshell(at, func() { w.script("env "+f.value.text+" "+joinWords(command), inside) })
		}
	}
	switch name {
	case "command", "builtin":
		return w.run(command, input, at)
	case "timeout", "gtimeout":
		command = command[min(1, len(command)):]
	case "xargs":
		if len(command) > 0 && command[len(command)-1].text != placeholder {
			command = append(slices.Clip(command), word{text: placeholder})
		}
	}
	for len(command) > 0 && (command[0].text == "-" || strings.Contains(command[0].text, "=")) {
		variable, value, _ := strings.Cut(command[0].text, "=")
		w.set(variable, word{value, command[0].known})
		command = command[1:]
	}
	return w.subshell(at, func() { w.run(command, input, inside) })
}

// shell follows a shell that the line starts.
func (w *walker) shell(args []word, input *word, at places) {
	given, operands := options{short: "oO", long: "--rcfile --init-file"}.leading(args)
	switch {
	case len(operands) > 0 && given.has("-c"):
		w.script(operands[0].text, at)
	case len(operands) > 0 && operands[0].text != "-" && !given.has("-s"):
		w.written = true // a script file
	case input != nil:
		w.script(input.text, at)
	default:
		w.doubt(w.line, at) // its commands come down a pipe
	}
}

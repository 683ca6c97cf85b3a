package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptDepth bounds scripts within scripts, each of which is parsed anew.
const maxScriptDepth = 8

// walker follows a line in the order that a shell would run it.
type walker struct {
	line, start string
	found       []Operation
	depth       int
	doubted     bool

	scope
	// written is set once a file or the index could have changed, other than by adds.
	written bool
	adds    []Add
	commits []Operation
	// unmoved and switched are as in Push.
	unmoved, switched bool
	// heads is what the line may have checked out, and names what its new branches and tags stand for.
	heads []string
	names map[string][]string
}

// scope is the state that a subshell cannot change for its parent.
type scope struct {
	history
	repository
}

func (w *walker) script(text string, at places) outcome {
	if w.depth < maxScriptDepth {
		if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
			w.depth++
			defer func() { w.depth-- }()
			return w.list(file.Stmts, at)
		}
	}
	w.doubt(text, at)
	return stay(at)
}

func (w *walker) list(statements []*syntax.Stmt, at places) outcome {
	o := stay(at)
	for i, statement := range statements {
		if i < len(statements)-1 {
			o = w.regardless(statement, o.either())
		} else {
			o = w.statement(statement, o.either())
		}
	}
	return o
}

// regardless follows a statement after whose failure the line goes on, so that
// any part of it may have been skipped.
func (w *walker) regardless(s *syntax.Stmt, at places) outcome {
	if call, simple := s.Cmd.(*syntax.CallExpr); simple && !s.Background && len(call.Args) > 0 && readWord(call.Args[0]).program() == "git" {
		return w.statement(s, at)
	}
	return w.perhaps(func() outcome { return w.statement(s, at) })
}

func (w *walker) subshell(at places, run func()) outcome {
	outer := w.scope
	run()
	w.scope = outer
	return stay(at)
}

// perhaps follows a branch that may not be taken, so nothing that it does is counted on.
func (w *walker) perhaps(branch func() outcome) outcome {
	adds, commits, heads := len(w.adds), len(w.commits), w.heads
	o := branch()
	for i := adds; i < len(w.adds); i++ {
		w.adds[i].Maybe = true
	}
	w.unmoved = w.unmoved || len(w.commits) > commits
	w.heads = union(w.heads, heads)
	return o
}

func (w *walker) statement(s *syntax.Stmt, at places) outcome {
	if s == nil {
		return stay(at)
	}
	var input *word
	writes := false
	for _, redirect := range s.Redirs {
		w.substitutions(redirect, at)
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = &word{}
			if redirect.Hdoc != nil {
				var text strings.Builder
				unquote(&text, redirect.Hdoc.Parts, true)
				input.text = text.String()
			}
		case syntax.WordHdoc:
			input = new(readWord(redirect.Word))
		case syntax.RdrIn, syntax.DplIn, syntax.DplOut:
		default:
			writes = writes || readWord(redirect.Word).text != "/dev/null"
		}
	}
	var o outcome
	if s.Background {
		o = w.subshell(at, func() { w.command(s.Cmd, input, at) })
	} else {
		o = w.command(s.Cmd, input, at)
	}
	w.written = w.written || writes
	if s.Negated {
		return outcome{o.failed, o.passed}
	}
	return o
}

func (w *walker) command(command syntax.Command, input *word, at places) outcome {
	switch c := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(c, input, at)
	case *syntax.BinaryCmd:
		return w.pair(c, at)
	case *syntax.Block:
		return w.list(c.Stmts, at)
	case *syntax.Subshell:
		return w.subshell(at, func() { w.list(c.Stmts, at) })
	case *syntax.TimeClause:
		return w.statement(c.Stmt, at)
	case *syntax.IfClause:
		if len(c.Cond) == 0 { // an else
			return w.perhaps(func() outcome { return w.list(c.Then, at) })
		}
		condition := w.perhaps(func() outcome { return w.list(c.Cond, at) })
		after, otherwise := w.perhaps(func() outcome { return w.list(c.Then, condition.passed) }).either(), condition.failed
		if c.Else != nil {
			otherwise = w.command(c.Else, nil, otherwise).either()
		}
		return stay(after.and(otherwise))
	case *syntax.DeclClause:
		w.substitutions(c, at)
		w.assign(c.Args)
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		w.substitutions(c, at)
	default:
		// The statements of a loop, a case or a function run any number of times.
		w.written = true
		syntax.Walk(c, func(node syntax.Node) bool {
			s, isStatement := node.(*syntax.Stmt)
			if isStatement {
				at = at.and(w.perhaps(func() outcome { return w.statement(s, at) }).either())
			}
			return !isStatement
		})
	}
	return stay(at)
}

func (w *walker) pair(c *syntax.BinaryCmd, at places) outcome {
	switch c.Op {
	case syntax.AndStmt:
		left := w.statement(c.X, at)
		right := w.statement(c.Y, left.passed)
		return outcome{right.passed, left.failed.and(right.failed)}
	case syntax.OrStmt:
		left := w.regardless(c.X, at)
		right := w.perhaps(func() outcome { return w.statement(c.Y, left.failed) })
		return outcome{left.passed.and(right.passed), right.failed}
	}
	w.subshell(at, func() { w.regardless(c.X, at) })
	return w.subshell(at, func() { w.statement(c.Y, at) })
}

// substitutions follows the commands within a node's words.
func (w *walker) substitutions(node syntax.Node, at places) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			w.subshell(at, func() { w.list(node.Stmts, at) })
		case *syntax.ProcSubst:
			w.subshell(at, func() { w.list(node.Stmts, at) })
		default:
			return true
		}
		return false
	})
}

func (w *walker) call(c *syntax.CallExpr, input *word, at places) outcome {
	w.substitutions(c, at)
	outer := w.repository
	w.assign(c.Assigns)
	if len(c.Args) == 0 {
		return stay(at)
	}
	args := make([]word, len(c.Args))
	for i, arg := range c.Args {
		args[i] = readWord(arg)
	}
	o := w.run(args, input, at)
	if args[0].text != "eval" {
		w.repository = outer
	}
	return o
}

func (w *walker) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name != nil && !a.Naked {
			w.set(a.Name.Value, readWord(a.Value))
		}
	}
}

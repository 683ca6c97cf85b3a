package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

// Diagnosis is what stands between a project and a true, cached run.
type Diagnosis struct {
	// Gates has an entry for each gate, in the config's order.
	Gates []GateDiagnosis
	// OutDir and CacheDir are as reports give paths.
	OutDir, CacheDir string
	// OutDirFault stops a run. CacheFault only slows it.
	OutDirFault, CacheFault error
}

// GateDiagnosis is what a run would find of one gate.
type GateDiagnosis struct {
	Gate *graph.Gate
	// DirFault is set if the gate's dir cannot be used, and then nothing else is.
	DirFault error
	// Tool is the command's program, as reports give paths.
	Tool                  string
	ToolFault, FixerFault error
	// Install is the command that installs the dependencies which the tool lacks, if it lacks any.
	Install string
	// Unmatched lists the patterns in inputs and files that match no file.
	Unmatched []string
	// NoInputMatches is set if the gate has inputs, and together they match nothing.
	NoInputMatches bool
	// Doubt is what in the inputs keeps them from being hashed.
	Doubt error
	// NoFileList is set if {changed} has nothing to stand for without --changed.
	NoFileList bool
	// Undeclared is the project's files that its last pass read outside its inputs, if any.
	Undeclared *report.Undeclared
}

// Diagnose looks at the project as a run would, and starts no command. env is
// what gates would inherit.
func (p *Project) Diagnose(ctx context.Context, env []string) (*Diagnosis, error) {
	r := p.newRun(Options{Env: env})
	forecasts, _ := r.explain(ctx) // what stops it is found below
	v := r.views.current()
	gates := p.Config.Graph.Gates()
	d := &Diagnosis{
		Gates: make([]GateDiagnosis, len(gates)), OutDir: p.display(string(p.out)), CacheDir: p.display(p.cacheDir),
		OutDirFault: p.out.diagnose(), CacheFault: p.diagnoseCache(ctx),
	}
	v.Each(len(gates), func(i int) { d.Gates[i] = v.diagnose(gates[i]) })
	read := make(map[string]*report.Undeclared, len(forecasts))
	for _, forecast := range forecasts {
		read[forecast.Gate] = forecast.Undeclared
	}
	for i, gate := range gates {
		d.Gates[i].Undeclared = read[gate.Name]
	}
	return d, cmp.Or(ctx.Err(), v.Overflow())
}

func (v *view) diagnose(gate *graph.Gate) GateDiagnosis {
	d := GateDiagnosis{Gate: gate}
	dir, err := v.dirOf(gate)
	if d.DirFault = err; err != nil || gate.Command == nil {
		return d
	}
	env := v.env.with(gate.Env)
	tool := v.tool(gate.Command[0], dir, env)
	d.Tool, d.ToolFault = v.project.display(tool.path), v.startFault(tool, dir, env)
	d.Install = detect.MissingInstall(dir, gate.Command[0])
	if gate.FixCommand != nil {
		d.FixerFault = v.startFault(v.tool(gate.FixCommand[0], dir, env), dir, env)
	}
	d.NoFileList = takesFiles(gate.Command) && gate.Files == nil && gate.Inputs == nil
	for _, patterns := range [][]string{gate.Inputs, gate.Files} {
		for _, pattern := range patterns {
			if !strings.HasPrefix(pattern, "!") && v.Match(dir, []string{pattern}).Empty() {
				d.Unmatched = append(d.Unmatched, pattern)
			}
		}
	}
	if gate.Inputs != nil {
		inputs := v.inputsOf(gate, dir)
		d.Doubt = inputs.Doubt()
		d.NoInputMatches = d.Doubt == nil && inputs.Empty()
	}
	return d
}

// startFault also finds a script whose interpreter is missing.
func (v *view) startFault(program tool, dir string, env *environment) error {
	if program.err != nil {
		return program.err
	}
	words := v.Shebang(program.path)
	switch {
	case len(words) == 2 && filepath.Base(words[0]) == "env" && !strings.HasPrefix(words[1], "-"):
		return v.tool(words[1], dir, env).err
	case len(words) > 0 && filepath.IsAbs(words[0]):
		return v.tool(words[0], dir, env).err
	}
	return nil
}

func (o outDir) diagnose() error {
	if marker, _ := os.ReadFile(o.join(".gitignore")); string(marker) != selfIgnore && filepath.Base(string(o)) != config.DefaultOutDir {
		if _, err := o.isShared(); err != nil {
			return err
		}
	}
	return tryWrite(string(o))
}

func (p *Project) diagnoseCache(ctx context.Context) error {
	if err := tryWrite(p.cacheDir); err != nil {
		return err
	}
	store := cas.New(p.cacheDir, p.Config.CacheMaxSize)
	_, err := store.Get(ctx, hashing.Digest{})
	if err == cas.ErrMiss { //nolint:errorlint // a wrapped miss has a cause
		err = nil
	}
	return errors.Join(err, store.Close())
}

// tryWrite says why dir could not be made and written to.
func tryWrite(dir string) error {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			return errors.New(dir + " is not a directory")
		} else if err == nil {
			break
		}
	}
	return mayWrite(dir)
}

func mayWrite(dir string) error {
	file, err := os.CreateTemp(dir, ".hyperfixer-probe")
	if err != nil {
		return errors.New("cannot write to " + dir + ": " + errors.Unwrap(err).Error())
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

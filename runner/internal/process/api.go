package process

import (
	"context"
	"errors"
	"io"
)

type Command struct {
	Path           string
	Args           []string
	Dir            string
	Env            []string
	Stdout, Stderr io.Writer
}

type Exit struct {
	Code    int
	Signal  string
	Stopped bool
}

func Run(ctx context.Context, c Command) (Exit, error)        { return Exit{}, errors.ErrUnsupported }
func LookPath(name, dir string, env []string) (string, error) { return "", errors.ErrUnsupported }
func Batches(fixed, files []string) [][]string                { return [][]string{files} }

package process

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// MarkerVariable is set for every command, so that its descendants can be
// recognised after they lose their parent. It holds one mark for each level of
// nested runs. It differs on every start and belongs in no cache key.
const MarkerVariable = "HYPERFIXER_PROCESS"

// markedEnv returns env without duplicates and with a new mark, and that mark.
func markedEnv(env []string) (marked []string, mark string) {
	mark = "." + strconv.FormatUint(rand.Uint64()|1<<63, 16)
	entry := MarkerVariable + "=" + os.Getenv(MarkerVariable) + mark
	return (&exec.Cmd{Env: append(slices.Clip(env), entry)}).Environ(), mark
}

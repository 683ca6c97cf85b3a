package console

import "os"

func inBackground(*os.File) bool { return false }

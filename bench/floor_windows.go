package main

import "errors"

func printFloor(string, int) error { return errors.New("-floor needs a Unix system") }

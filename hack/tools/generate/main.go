// Command generate writes what is the same for every managed kind.
//
//	generate roots PACKAGE    root types, lists and method sets, from the +traffic markers
//	generate crds FROM TO     controller-gen's CRDs, with status schemas relaxed
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	err := errors.New("usage: generate roots PACKAGE | generate crds FROM TO")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "roots":
		err = writeRoots(args[1])
	case len(args) == 3 && args[0] == "crds":
		err = writeCRDs(args[1], args[2])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

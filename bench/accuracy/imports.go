// Prints, for each file named on standard input, the packages that Go's own parser says it imports.
package main

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"log"
	"os"
	"strconv"
)

func main() {
	var files []string
	if err := json.NewDecoder(os.Stdin).Decode(&files); err != nil {
		log.Fatal(err)
	}
	pairs := [][2]string{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			log.Fatal(err)
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			pairs = append(pairs, [2]string{name, path})
		}
	}
	json.NewEncoder(os.Stdout).Encode(pairs)
}

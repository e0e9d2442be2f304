package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// The root only routes, no type does everything, and a view knows nothing of another.
func TestTheCockpitKeepsItsShape(t *testing.T) {
	files, methods, rootLines := token.NewFileSet(), map[string]int{}, 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			return err
		}
		dir := filepath.ToSlash(filepath.Dir(path))
		if dir == "." {
			rootLines += files.Position(file.End()).Line
		}
		for _, imported := range file.Imports {
			if dir != "." && strings.Contains(imported.Path.Value, "/internal/views/") {
				t.Errorf("%s imports the view %s", path, imported.Path.Value)
			}
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv != nil {
				methods[dir+" "+strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*")]++
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if root := methods[". model"]; root == 0 || root >= 30 || rootLines >= 1200 {
		t.Errorf("the root model has %d methods, and its package %d lines", root, rootLines)
	}
	for name, count := range methods {
		if count > 50 {
			t.Errorf("%s has %d methods", name, count)
		}
	}
}

// Firsterror is a vet tool that refuses cmp.Or(err, effect()). That reads as "unless it has failed", but Go evaluates
// every argument, so the effect runs after the failure too.
package main

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
	"golang.org/x/tools/go/types/typeutil"
)

func main() {
	unitchecker.Main(&analysis.Analyzer{Name: "firsterror", Doc: "refuse cmp.Or(err, effect())", Run: run})
}

func run(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || !choosesError(pass.TypesInfo, call) {
				continue
			}
			for _, later := range call.Args[1:] {
				if effect, isCall := ast.Unparen(later).(*ast.CallExpr); isCall && !onlyGivesError(pass.TypesInfo, effect) {
					pass.Reportf(later.Pos(), "this call runs even after an earlier error: check that first, or say so with errors.Join")
				}
			}
		}
	}
	return nil, nil
}

func choosesError(info *types.Info, call *ast.CallExpr) bool {
	callee, isFunc := typeutil.Callee(info, call).(*types.Func)
	return isFunc && callee.FullName() == "cmp.Or" && len(call.Args) > 1 &&
		types.Identical(info.TypeOf(call), types.Universe.Lookup("error").Type())
}

// onlyGivesError tells the calls that make or look up an error, and do nothing else.
func onlyGivesError(info *types.Info, call *ast.CallExpr) bool {
	if info.Types[call.Fun].IsType() {
		return true
	}
	callee, isFunc := typeutil.Callee(info, call).(*types.Func)
	return isFunc && (slices.Contains([]string{"errors.New", "context.Cause"}, callee.FullName()) ||
		slices.Contains([]string{"Err", "Errorf"}, callee.Name()))
}

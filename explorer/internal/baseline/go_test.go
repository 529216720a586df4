package baseline

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	clone  = "../../../"
	module = "github.com/cairn/cairn/"
)

// dependOn makes the test cache, which can't see what another program reads, heed these folders.
func dependOn(t *testing.T, folders ...string) {
	for _, folder := range folders {
		if err := filepath.WalkDir(clone+folder, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}

// The generated code is left to buf breaking.
func TestGoNamesAreAsPromised(t *testing.T) {
	dependOn(t, "cmd", "explorer", "playbooks", "plugins")
	list := exec.Command("go", "list", "-buildvcs=false", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, module+"...")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var listing []string
	for line := range strings.Lines(string(out)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		if export == "" || strings.Contains(path+"/", "/internal/") || strings.HasPrefix(path, module+"proto/") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(export) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) }) {
			for _, promise := range promises(pkg.Scope().Lookup(name)) {
				listing = append(listing, strings.TrimPrefix(path, module)+"."+name+promise)
			}
		}
	}
	if err := Hold(clone+".ci/baselines/go.txt", listing); err != nil {
		t.Error(err)
	}
}

// promises has an entry for each thing about a name that code elsewhere can rely on.
func promises(o types.Object) []string {
	switch o := o.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", spell(o.Type()), o.Val())}
	case *types.Var:
		return []string{" var " + spell(o.Type())}
	case *types.Func:
		return []string{spell(o.Type())}
	}
	if alias, ok := o.Type().(*types.Alias); ok {
		return []string{" = " + spell(alias)}
	}
	return typePromises(o.Type())
}

func typePromises(t types.Type) (all []string) {
	switch under := t.Underlying().(type) {
	case *types.Interface:
		// One entry, since a new method would break every type that has the old ones.
		for m := range under.Methods() {
			all = append(all, m.Name()+spell(m.Type()))
		}
		return []string{" interface{" + strings.Join(all, "; ") + "}"}
	case *types.Struct:
		all = []string{" struct"}
		for f := range under.Fields() {
			if f.Exported() {
				all = append(all, "."+f.Name()+" "+spell(f.Type()))
			}
		}
	default:
		all = []string{" type " + spell(under)}
	}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m.Obj().Exported() {
			all = append(all, "."+m.Obj().Name()+spell(m.Type()))
		}
	}
	return all
}

// spell leaves out the names of parameters, and any signature that only Cairn's own code can meet.
func spell(t types.Type) string {
	sig, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(types.Unalias(t), (*types.Package).Name)
	} else if strings.Contains(sig.String(), "/internal/") {
		return "(internal)"
	}
	tuple := func(vars *types.Tuple) (spelt []string) {
		for v := range vars.Variables() {
			spelt = append(spelt, types.TypeString(v.Type(), (*types.Package).Name))
		}
		return spelt
	}
	text, params := "", tuple(sig.Params())
	for p := range sig.TypeParams().TypeParams() {
		text += "[" + p.String() + " " + spell(p.Constraint()) + "]"
	}
	if last := len(params) - 1; sig.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	return fmt.Sprintf("%s(%s) (%s)", text, strings.Join(params, ", "), strings.Join(tuple(sig.Results()), ", "))
}

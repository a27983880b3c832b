package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/lab/rig"
)

const module = "github.com/rondo/rondo/"

func TestReleasedGoAPIIsStillThere(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r rig.Release) {
		packages := publicPackages(t, rig.Root())
		names := newTypeNames(packages)
		present := describeAll(packages, names)
		var released []string
		for _, line := range recorded(r, "go.txt") {
			released = append(released, names.public(line))
		}
		stillThere(t, released, present)
	})
}

func isPublic(path string) bool { return !strings.Contains("/"+path, "/internal/") }

// publicPackages reads the compiler's own account of each package that users can import.
func publicPackages(t *testing.T, root string) (all []*types.Package) {
	const libraries = "{{if and .GoFiles (ne .Name `main`)}}{{.ImportPath}} {{.Export}}{{end}}"
	sourceFiles(root) // so that the test cache sees a change to any of them
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", libraries, "./...")
	list.Dir = root
	listed, err := rig.Output(list)
	check(t, err)
	for _, line := range lines(listed) {
		path, export, _ := strings.Cut(line, " ")
		if isPublic(path) {
			open := func(string) (io.ReadCloser, error) { return os.Open(export) }
			all = append(all, must(importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)))
		}
	}
	return all
}

// description has a line for each exported name, field and method of a package.
type description struct {
	pkg   *types.Package
	names *typeNames
	lines []string
}

func describeAll(packages []*types.Package, names *typeNames) (all []string) {
	for _, p := range packages {
		d := &description{pkg: p, names: names}
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				d.object(p.Scope().Lookup(name))
			}
		}
		all = append(all, d.lines...)
	}
	return all
}

func (d *description) add(words ...string) {
	d.lines = append(d.lines, d.names.public(shortPath(d.pkg)+": "+strings.Join(words, " ")))
}

func (d *description) object(object types.Object) {
	switch o := object.(type) {
	case *types.Const:
		d.add("const", o.Name(), d.text(o.Type()), "=", o.Val().ExactString())
	case *types.Var:
		d.add("var", o.Name(), d.text(o.Type()))
	case *types.Func:
		d.add("func", o.Name()+d.signature(o.Signature()))
	case *types.TypeName:
		d.named(o.Name(), types.Unalias(o.Type()))
	}
}

func (d *description) named(name string, t types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Interface: // on one line, since a further method breaks whatever implements it
		var methods []string
		for m := range u.Methods() {
			methods = append(methods, m.Name()+d.signature(m.Signature()))
		}
		d.add("type", name, "interface {", strings.Join(methods, "; "), "}")
		return
	case *types.Struct:
		d.add("type", name, "struct")
		d.fields(name, u)
	default:
		d.add("type", name, d.text(u))
	}
	d.methods(name, t)
}

func (d *description) methods(owner string, t types.Type) {
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		f := method.Obj().(*types.Func)
		if !f.Exported() || !strings.HasPrefix(f.Pkg().Path(), module) {
			continue
		}
		// A pointer has the methods of its value too.
		d.add("method", "(*"+owner+")", f.Name()+d.signature(f.Signature()))
		if types.NewMethodSet(t).Lookup(f.Pkg(), f.Name()) != nil {
			d.add("method", "("+owner+")", f.Name()+d.signature(f.Signature()))
		}
	}
}

func (d *description) fields(owner string, s *types.Struct) {
	for f := range s.Fields() {
		if f.Exported() && f.Embedded() {
			d.add("field", owner+"."+f.Name(), "embedded", d.text(f.Type()))
		} else if f.Exported() {
			d.add("field", owner+"."+f.Name(), d.text(f.Type()))
		}
		// Users reach the fields of an embedded struct too, and a hidden type has no lines of its own.
		inner, isStruct := f.Type().Underlying().(*types.Struct)
		hidden := !f.Exported() || !isPublic(f.Type().String())
		if isStruct && f.Embedded() && hidden {
			d.fields(owner, inner)
		}
	}
}

func (d *description) text(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + d.signature(s)
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == d.pkg.Path() {
			return ""
		}
		d.names.learn(p)
		return shortPath(p)
	})
}

// signature leaves out the parameters' names, which may change.
func (d *description) signature(s *types.Signature) string {
	var generic, in, out []string
	for p := range s.TypeParams().TypeParams() {
		generic = append(generic, fmt.Sprint(p, " ", d.text(p.Constraint())))
	}
	for p := range s.Params().Variables() {
		in = append(in, d.text(p.Type()))
	}
	for r := range s.Results().Variables() {
		out = append(out, d.text(r.Type()))
	}
	if s.Variadic() {
		in[len(in)-1] = "..." + strings.TrimPrefix(in[len(in)-1], "[]")
	}
	text := "(" + strings.Join(in, ", ") + ")"
	if len(generic) > 0 {
		text = "[" + strings.Join(generic, ", ") + "]" + text
	}
	switch len(out) {
	case 0:
		return text
	case 1:
		return text + " " + out[0]
	default:
		return text + " (" + strings.Join(out, ", ") + ")"
	}
}

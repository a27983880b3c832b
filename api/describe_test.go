package api_test

import (
	"fmt"
	"go/types"
	"strings"
)

// description has a line for each exported name, field and method of a package.
type description struct {
	*types.Package
	lines []string
}

func describe(p *types.Package) []string {
	d := &description{Package: p}
	for _, name := range p.Scope().Names() {
		if object := p.Scope().Lookup(name); object.Exported() {
			d.object(object)
		}
	}
	return d.lines
}

func (d *description) add(words ...string) {
	d.lines = append(d.lines, strings.TrimPrefix(d.Path(), module)+": "+strings.Join(words, " "))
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
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		f, receiver := method.Obj().(*types.Func), name
		if types.NewMethodSet(t).Lookup(f.Pkg(), f.Name()) == nil {
			receiver = "*" + name
		}
		if f.Exported() && strings.HasPrefix(f.Pkg().Path(), module) {
			d.add("method", "("+receiver+")", f.Name()+d.signature(f.Signature()))
		}
	}
}

func (d *description) fields(owner string, s *types.Struct) {
	for f := range s.Fields() {
		if f.Exported() {
			d.add("field", owner+"."+f.Name(), map[bool]string{true: "embedded "}[f.Embedded()]+d.text(f.Type()))
		}
		// Users reach these fields too, and their own type has no lines.
		if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() && (!f.Exported() || !isPublic(f.Type().String())) {
			d.fields(owner, inner)
		}
	}
}

func (d *description) text(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		return "func" + d.signature(s)
	}
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == d.Path() {
			return ""
		}
		return strings.TrimPrefix(p.Path(), module)
	})
}

// signature leaves out the parameters' names, which may change.
func (d *description) signature(s *types.Signature) (text string) {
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
	if generic != nil {
		text = "[" + strings.Join(generic, ", ") + "]"
	}
	if text += "(" + strings.Join(in, ", ") + ") "; len(out) > 1 {
		return text + "(" + strings.Join(out, ", ") + ")"
	}
	return strings.TrimSpace(text + strings.Join(out, ""))
}

package api

import (
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// typeNames knows the names under which users can reach an internal type. Moving a type under internal/
// and leaving an alias behind breaks nobody, so a line of the Go API names such a type by its alias.
type typeNames struct {
	targets map[string]string   // what each alias stands for
	aliases map[string][]string // the public aliases of each type
}

func newTypeNames(public []*types.Package) *typeNames {
	n := &typeNames{targets: map[string]string{}, aliases: map[string][]string{}}
	for _, p := range public {
		n.learn(p)
		for _, name := range p.Scope().Names() {
			alias := shortPath(p) + "." + name
			if target := n.targets[alias]; target != "" && token.IsExported(name) {
				n.aliases[target] = append(n.aliases[target], alias)
			}
		}
	}
	return n
}

// learn notes the aliases that a package declares.
func (n *typeNames) learn(p *types.Package) {
	for _, name := range p.Scope().Names() {
		object, isType := p.Scope().Lookup(name).(*types.TypeName)
		if !isType || !object.IsAlias() {
			continue
		}
		if target, ok := types.Unalias(object.Type()).(*types.Named); ok && target.Obj().Pkg() != nil {
			n.targets[shortPath(p)+"."+name] = shortPath(target.Obj().Pkg()) + "." + target.Obj().Name()
		}
	}
}

var internalType = regexp.MustCompile(`[\w/]*\binternal/[\w/]+\.\w+`)

// public rewrites the internal types in a line, each as an alias in the line's own package, or else in another.
func (n *typeNames) public(line string) string {
	pkg, _, _ := strings.Cut(line, ":")
	return internalType.ReplaceAllStringFunc(line, func(name string) string {
		if target := n.targets[name]; target != "" {
			name = target
		}
		for _, alias := range n.aliases[name] {
			if local, ok := strings.CutPrefix(alias, pkg+"."); ok {
				return local
			}
		}
		if len(n.aliases[name]) > 0 {
			return n.aliases[name][0]
		}
		return name
	})
}

func shortPath(p *types.Package) string { return strings.TrimPrefix(p.Path(), module) }

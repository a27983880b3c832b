package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"github.com/kelseyhightower/envconfig"
)

// Spec is a pointer to a struct whose fields have envconfig tags with full variable names.
// The tag desc explains a variable, min bounds it, and secret lets NAME_FILE stand in for it.
type Spec interface{ Validate() error }

var overridePattern = regexp.MustCompile(`^(RONDO_([A-Z0-9_]+)_DATABASE_URL)(_FILE)?=`)

// Load reads the shared settings, and reports every bad one at once.
func Load() (Settings, error) {
	files := secretFiles{}
	s := Settings{Kafka: Kafka{files: files}, Databases: Databases{ByService: map[string]string{}, files: files}}
	var problems []error
	for _, entry := range os.Environ() {
		if match := overridePattern.FindStringSubmatch(entry); match != nil {
			url, err := secret(match[1])
			if problems = append(problems, err); url != "" {
				s.ByService[strings.ToLower(match[2])] = url
				files.note(match[1], url)
			}
		}
	}
	err := Fill(&s)
	for _, v := range Variables(&s) {
		if v.Secret {
			files.note(v.Name, v.value.String())
		}
	}
	return s, errors.Join(append(problems, err)...)
}

// Defaults returns the shared settings as they are with no variable set.
func Defaults() Settings {
	var s Settings
	for _, v := range Variables(&s) {
		unset := reflect.StructTag(`envconfig:"-" default:"` + v.Default + `"`) // no variable can have that name
		single := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Value", Type: v.field.Type, Tag: unset}}))
		_ = envconfig.Process("", single.Interface()) // a default is well-formed
		v.value.Set(single.Elem().Field(0))
	}
	return s
}

// Fill reads spec's variables, and reports every bad one by name, without its value.
func Fill(spec Spec) error {
	var problems []error
	for _, v := range Variables(spec) {
		if err := v.load(); err != nil {
			problems = append(problems, err)
		}
	}
	return errors.Join(append(problems, spec.Validate())...)
}

// Variable is one setting.
type Variable struct {
	Name, Default, Meaning string
	Secret                 bool

	field reflect.StructField
	value reflect.Value
}

// Variables lists the settings of specs, in order.
func Variables(specs ...Spec) []Variable {
	var all []Variable
	for _, spec := range specs {
		value := reflect.ValueOf(spec).Elem()
		for _, field := range reflect.VisibleFields(value.Type()) {
			if tag := field.Tag; tag.Get("envconfig") != "" {
				all = append(all, Variable{tag.Get("envconfig"), tag.Get("default"), tag.Get("desc"), tag.Get("secret") != "", field, value.FieldByIndex(field.Index)})
			}
		}
	}
	return all
}

func (v Variable) load() error {
	if v.Secret {
		value, err := secret(v.Name)
		v.value.SetString(value)
		return err
	}
	if os.Getenv(v.Name) == "" { // envconfig lets an empty value override a default
		_ = os.Unsetenv(v.Name)
	}
	// envconfig stops at the first bad field, so each gets a struct of its own.
	single := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Value", Type: v.field.Type, Tag: v.field.Tag}}))
	if envconfig.Process("", single.Interface()) != nil {
		return fmt.Errorf("%s: missing or malformed; expected %s", v.Name, v.expected())
	}
	v.value.Set(single.Elem().Field(0))
	if least := v.field.Tag.Get("min"); least != "" {
		bound, err := strconv.ParseInt(least, 10, 64)
		if err != nil {
			duration, _ := time.ParseDuration(least)
			bound = int64(duration)
		}
		if v.value.Int() < bound {
			return fmt.Errorf("%s: must be at least %s", v.Name, least)
		}
	}
	return nil
}

func (v Variable) expected() string {
	switch v.field.Type {
	case reflect.TypeFor[time.Duration]():
		return "a duration such as 30s or 5m"
	case reflect.TypeFor[int]():
		return "a whole number"
	case reflect.TypeFor[bool]():
		return "true or false"
	}
	return strings.TrimSuffix(v.Meaning, ".")
}

func secret(name string) (string, error) {
	value, file := os.Getenv(name), os.Getenv(name+"_FILE")
	if file == "" {
		return value, nil
	}
	if value != "" {
		return "", fmt.Errorf("%s and %s_FILE: set only one", name, name)
	}
	value, err := readSecret(file)
	if err != nil {
		return "", fmt.Errorf("%s_FILE: %w", name, errors.Unwrap(err)) // without the path, in case it is the secret itself
	}
	return value, nil
}

// Help describes the variables of specs, for --help.
func Help(specs ...Spec) string {
	var out strings.Builder
	listed := map[string]bool{}
	for _, v := range Variables(specs...) {
		if listed[v.Name] { // several workers take it
			continue
		}
		listed[v.Name] = true
		fmt.Fprintf(&out, "  %s", v.Name)
		if v.Secret {
			fmt.Fprintf(&out, ", or %s_FILE", v.Name)
		}
		if v.Default != "" {
			fmt.Fprintf(&out, " (default %s)", v.Default)
		}
		fmt.Fprintf(&out, "\n      %s\n", v.Meaning)
	}
	return out.String()
}

// TakeEnvFile removes each --env-file FILE from some arguments, and sets those of its variables that the environment lacks.
func TakeEnvFile(args []string) (rest []string, _ error) {
	for i := 0; i < len(args); i++ {
		name, file, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return append(rest, args[i:]...), nil
		case name != "--env-file":
			rest = append(rest, args[i])
			continue
		case !joined && i+1 < len(args):
			i++
			file = args[i]
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("--env-file: %w", err)
		}
		variables, err := godotenv.UnmarshalBytes(bytes.TrimPrefix(content, []byte("\ufeff")))
		if err != nil || variables[""] != "" { // the library's error quotes the file, with its secrets
			return nil, fmt.Errorf("--env-file: %s is not lines of NAME=value", file)
		}
		for name, value := range variables {
			if os.Getenv(name) == "" {
				_ = os.Setenv(name, value) // the name has been parsed
			}
		}
	}
	return rest, nil
}

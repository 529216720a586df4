package tasklist

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

const (
	deepest    = 32
	mostValues = 30_000
)

type kind int

const (
	null kind = iota
	scalar
	sequence
	mapping
)

// node is a value of JSON or YAML. A scalar is kept as it was written.
type node struct {
	kind      kind
	key, text string
	line      int
	items     []*node
}

func (n *node) get(key string) *node {
	if n == nil || n.kind != mapping {
		return nil
	}
	for _, item := range n.items {
		if fold(item.key) == fold(key) {
			return item
		}
	}
	return nil
}

// setter takes a key's value.
type setter func(*node) error

// fields holds what to do with each key of a map.
type fields map[string]setter

// read hands each value to its setter. Another tool's list is lenient: it may have keys that mean
// nothing here, but not one that looks like a slip for one that does.
func (f fields) read(n *node, lenient bool) error {
	if n.kind != mapping {
		return mistake(n.line, "keys and values belong here; write them as key: value")
	}
	var known, absent []string
	byFold := fields{}
	for key, set := range f {
		if known, byFold[fold(key)] = append(known, key), set; n.get(key) == nil {
			absent = append(absent, key)
		}
	}
	slices.Sort(known)
	slices.Sort(absent)
	lines := map[string]int{}
	for _, item := range n.items {
		set := byFold[fold(item.key)]
		switch first, twice := lines[fold(item.key)]; {
		case twice:
			return mistake(item.line, "%q is already given on line %d; keep one of the two", item.key, first)
		case set == nil && (!lenient || suggest(item.key, absent) != ""):
			return mistake(item.line, "unknown key %q; %s", item.key, cmp.Or(suggest(item.key, known), "use one of: "+strings.Join(known, ", ")))
		case set != nil && item.kind != null:
			if err := set(item); err != nil {
				return err
			}
		}
		lines[fold(item.key)] = item.line
	}
	return nil
}

func ignore(*node) error { return nil }

func text(to *string) setter {
	return func(n *node) error {
		if n.kind != scalar {
			return mistake(n.line, `text belongs here, not a list or keys; if it holds ": " or brackets, put it in quotes`)
		}
		*to = strings.TrimSpace(n.text)
		return nil
	}
}

func flag(to *bool) setter {
	return func(n *node) error {
		word := strings.ToLower(strings.TrimSpace(n.text))
		if *to = slices.Contains([]string{"true", "yes", "1"}, word); !*to && !slices.Contains([]string{"false", "no", "0"}, word) {
			return mistake(n.line, "%q takes true or false", n.key)
		}
		return nil
	}
}

// each reads every item of a list. One item alone needs no list round it.
func each(read setter) setter {
	return func(n *node) error {
		if n.kind != sequence {
			return read(n)
		} else if len(n.items) > mostTasks {
			return mistake(n.line, "this list has %d items, and %d is the most; split it", len(n.items), mostTasks)
		}
		for _, item := range n.items {
			if item.kind == null {
				continue
			}
			if err := read(item); err != nil {
				return err
			}
		}
		return nil
	}
}

// phrases passes on each text of a list that isn't empty.
func phrases(take func(string)) setter {
	return each(func(n *node) error {
		var phrase string
		err := text(&phrase)(n)
		if phrase != "" {
			take(phrase)
		}
		return err
	})
}

func texts(to *[]string) setter { return phrases(func(s string) { *to = append(*to, s) }) }

// file takes a path that must lie in the repository.
func file(to *string) setter {
	return func(n *node) error {
		err := text(to)(n)
		if *to = path.Clean(strings.ReplaceAll(*to, `\`, "/")); path.IsAbs(*to) || *to == ".." || strings.HasPrefix(*to, "../") {
			return mistake(n.line, "%q is outside the repository; give a path from its top folder", n.text)
		}
		return err
	}
}

func files(to *[]string) setter {
	return each(func(n *node) error {
		*to = append(*to, "")
		return file(&(*to)[len(*to)-1])(n)
	})
}

package survey

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// FolderMap shows a repository's files in at most so many bytes: as deep, and with as many names,
// as there is room for.
func FolderMap(files []string, most int) string {
	var text string
	for _, detail := range []struct{ depth, names int }{{99, 40}, {99, 8}, {4, 4}, {3, 0}, {2, 0}, {1, 0}} {
		if text = draw(files, detail.depth, detail.names); len(text) <= most {
			return text
		}
	}
	const more = "...\n"
	return text[:strings.LastIndex(text[:max(most-len(more), 0)], "\n")+1] + more
}

// draw gives a line to each folder down to a depth. Deeper files count towards the folder above.
func draw(files []string, depth, names int) string {
	held := map[string][]string{}
	for _, file := range files {
		parts := strings.Split(file, "/")
		n := min(len(parts)-1, depth)
		folder := path.Join(".", path.Join(parts[:n]...)) + "/"
		held[folder] = append(held[folder], path.Join(parts[n:]...))
	}
	var text strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(held)) {
		most := names
		if folder == "./" {
			most = max(names, 20)
		}
		fmt.Fprintf(&text, "%s %s\n", folder, Some(held[folder], most, "files"))
	}
	return text.String()
}

// Some lists at most so many names, and counts the rest.
func Some(names []string, most int, noun string) string {
	switch {
	case len(names) <= max(most, 1):
		return strings.Join(names, ", ")
	case most == 0:
		return fmt.Sprintf("(%d %s)", len(names), noun)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

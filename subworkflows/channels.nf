// Gathering the outputs of many tasks.

// From a channel of [meta, path], one list of the paths in an order that -resume can rely on.
def inOrder(items) {
    return items.toSortedList { a, b -> a[0].id <=> b[0].id }.map { sorted -> sorted.collect { item -> item[1] } }
}

def byName(paths) {
    return paths.toSortedList { a, b -> a.name <=> b.name }
}

// From a channel of [meta, the files of one folder], [meta, folder]: one word on a command line.
def asFolders(items) {
    return items.map { meta, files -> [meta, (files instanceof java.nio.file.Path ? files : files[0]).parent] }
}

package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.QualifiedName;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The entries of a catalog at one moment. Immutable. */
public final class Snapshot {
    public static final Snapshot EMPTY = of(List.of());

    private final NavigableMap<QualifiedName, CatalogEntry> entries;

    private Snapshot(NavigableMap<QualifiedName, CatalogEntry> entries) {
        this.entries = entries;
    }

    public static Snapshot of(Collection<? extends CatalogEntry> entries) {
        var byName = new TreeMap<QualifiedName, CatalogEntry>();
        entries.forEach(entry -> byName.put(entry.name(), entry));
        return new Snapshot(byName);
    }

    public @Nullable CatalogEntry get(QualifiedName name) {
        return entries.get(name);
    }

    /** In alphabetical order. */
    public List<CatalogEntry> entriesIn(String schema) {
        var first = new QualifiedName(schema, "");
        return entries.tailMap(first).values().stream()
                .takeWhile(entry -> entry.name().schema().equalsIgnoreCase(first.schema()))
                .toList();
    }

    /** In alphabetical order. */
    public List<String> schemaNames() {
        return entriesIn("").stream().map(schema -> schema.name().name()).toList();
    }

    /** The schemas, and then their entries. */
    public Collection<CatalogEntry> entries() {
        return Collections.unmodifiableCollection(entries.values());
    }

    /** The table in {@code schema} that has an index of this name. */
    public Optional<CatalogEntry> ownerOfIndex(String schema, String index) {
        return entriesIn(schema).stream()
                .filter(entry -> entry.indexes().stream()
                        .anyMatch(each -> !each.isKey() && each.name().equalsIgnoreCase(index)))
                .findFirst();
    }

    /** With these entries under their names, and without the names that map to null. */
    public Snapshot with(Map<QualifiedName, @Nullable CatalogEntry> changes) {
        var next = new TreeMap<>(entries);
        changes.forEach((name, entry) -> next.compute(name, (_, _) -> entry));
        return new Snapshot(next);
    }

    /** Where both have a name, the other one counts. */
    Snapshot plus(Snapshot other) {
        if (entries.isEmpty() || other.entries.isEmpty()) {
            return entries.isEmpty() ? other : this;
        }
        return with(new TreeMap<>(other.entries));
    }
}

package dev.sheaf.catalog;

import dev.sheaf.logical.catalog.QualifiedName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of a catalog at one moment. Immutable. */
public final class Snapshot {
    public static final Snapshot EMPTY = of(List.of());

    /** They stand before those of the source, and null hides one. */
    private final NavigableMap<QualifiedName, @Nullable CatalogEntry> entries;

    private final @Nullable Source source;

    /** A catalog too far away to be read whole for each statement. A name's moment is when it is first asked for. */
    public interface Source {
        /** The same every time. */
        @Nullable
        CatalogEntry get(QualifiedName name);

        /** For the empty string, the schemas. */
        List<CatalogEntry> entriesIn(String schema);
    }

    private Snapshot(NavigableMap<QualifiedName, @Nullable CatalogEntry> entries, @Nullable Source source) {
        this.entries = entries;
        this.source = source;
    }

    public static Snapshot of(Source source) {
        return new Snapshot(new TreeMap<>(), source);
    }

    public static Snapshot of(Collection<? extends CatalogEntry> entries) {
        var byName = new TreeMap<QualifiedName, @Nullable CatalogEntry>();
        entries.forEach(entry -> byName.put(entry.name(), entry));
        return new Snapshot(byName, null);
    }

    public @Nullable CatalogEntry get(QualifiedName name) {
        return source == null || entries.containsKey(name) ? entries.get(name) : source.get(name);
    }

    /** In alphabetical order. */
    public List<CatalogEntry> entriesIn(String schema) {
        var first = new QualifiedName(schema, "");
        var found = new TreeMap<QualifiedName, @Nullable CatalogEntry>();
        if (source != null) {
            source.entriesIn(schema).forEach(entry -> found.put(entry.name(), entry));
        }
        entries.tailMap(first).entrySet().stream()
                .takeWhile(entry -> entry.getKey().schema().equalsIgnoreCase(first.schema()))
                .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        return found.values().stream().filter(Objects::nonNull).toList();
    }

    /** In alphabetical order. */
    public List<String> schemaNames() {
        return entriesIn("").stream().map(schema -> schema.name().name()).toList();
    }

    /** The schemas, and then their entries. */
    public Collection<CatalogEntry> entries() {
        return source == null
                ? entries.values().stream().filter(Objects::nonNull).toList()
                : Stream.concat(Stream.of(""), schemaNames().stream())
                        .flatMap(schema -> entriesIn(schema).stream())
                        .toList();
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
        next.putAll(changes);
        if (source == null) {
            changes.keySet().forEach(name -> next.remove(name, null));
        }
        return new Snapshot(next, source);
    }

    /** Where both have a name, the other one counts. Only one that is empty can be added to one with a source. */
    Snapshot plus(Snapshot other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return with(new TreeMap<>(other.entries));
    }

    private boolean isEmpty() {
        return entries.isEmpty() && source == null;
    }
}

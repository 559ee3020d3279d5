package dev.sheaf.database.catalog;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.Catalog;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Relation;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFunction;
import dev.sheaf.logical.catalog.TableHistory;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code snapshots('t')} lists the versions of a table, which is named or else stands at that location. */
record SnapshotsFunction(Catalog catalog) implements TableFunction {
    static final String NAME = "snapshots";

    @Override
    public Table apply(List<Scalar> arguments, Map<String, Scalar> options) {
        if (arguments.size() != 1
                || !options.isEmpty()
                || !arguments.getFirst().type().equals(DataType.VARCHAR)
                || arguments.getFirst().isNull()) {
            throw new SheafException(ErrorKind.INVALID, NAME + " takes the name or the folder of a table, as a string");
        }
        String text = arguments.getFirst().asText();
        var rows = new SystemTable(NAME, "version BIGINT, snapshot_id BIGINT, committed_at TIMESTAMPTZ, operation");
        for (TableHistory.Commit commit :
                history(text).orElseThrow(() -> TableHistory.none(text)).commits()) {
            rows.add(commit.version(), commit.snapshotId(), commit.time().atOffset(ZoneOffset.UTC), commit.operation());
        }
        return rows.build();
    }

    private Optional<TableHistory> history(String text) {
        int dot = text.lastIndexOf('.');
        QualifiedName name = dot < 0
                ? catalog.resolve(text, catalog.searchPath())
                : new QualifiedName(schema(text.substring(0, dot)), text.substring(dot + 1));
        Relation relation = catalog.relation(name).orElseGet(() -> new Relation.Stored(catalog.open(text)));
        return relation instanceof Relation.Stored(Table table) ? table.history() : Optional.empty();
    }

    /** A schema of the current catalog, or else a catalog with or without one of its own. */
    private String schema(String written) {
        String current = QualifiedName.catalogOf(catalog.currentSchema());
        String near = QualifiedName.schemaIn(current, written);
        if (catalog.schemaNames(current).stream().anyMatch(near::equalsIgnoreCase)) {
            return near;
        }
        String[] parts = written.split("\\.", 2);
        return catalog.catalogNames().stream()
                .filter(parts[0]::equalsIgnoreCase)
                .findFirst()
                .map(name -> QualifiedName.schemaIn(name, parts.length == 1 ? QualifiedName.MAIN : parts[1]))
                .orElse(written);
    }
}

package dev.sheaf.substrait.write;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.QualifiedName;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableHistory;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table as a plan names it. It has fields and an origin but no rows: a plan over it is written, never run. */
record NamedSource(String name, List<Field> fields, Origin origin) implements Table {
    sealed interface Origin {}

    /** An entry of the catalog. */
    record InCatalog(QualifiedName name) implements Origin {
        /** Another engine has no schema {@code main} or {@code temp}, so those are left out. */
        List<String> parts() {
            return name.schema().equals(QualifiedName.MAIN) || name.isTemporary()
                    ? List.of(name.name())
                    : List.of(name.schema(), name.name());
        }
    }

    /** A file, a folder or a glob. */
    record AtLocation(String location, boolean isParquet) implements Origin {}

    /** A call of the table function of the table's name. */
    record FromFunction(List<Scalar> arguments, Map<String, Scalar> options) implements Origin {}

    @Override
    public Optional<TableHistory> history() {
        throw new SheafException(ErrorKind.UNSUPPORTED, "Time travel cannot be written as Substrait");
    }

    @Override
    public double rowCount() {
        return 0;
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return ColumnStatistics.UNKNOWN;
    }
}

package dev.sheaf.datasource.listed;

import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files, or groups of them, as zones with the bounds that their log states. For one thread. */
final class LogZones implements Zones {
    private final List<? extends ListedRows> zones;
    private final ListedColumns columns;
    private final Map<Integer, Bounds[]> known = new HashMap<>();

    LogZones(List<? extends ListedRows> zones, ListedColumns columns) {
        this.zones = zones;
        this.columns = columns;
    }

    @Override
    public int count() {
        return zones.size();
    }

    @Override
    public Bounds[] bounds(int field) {
        return known.computeIfAbsent(field, this::gather);
    }

    private Bounds[] gather(int number) {
        ListedField field = logged(number);
        if (field == null) {
            return Collections.nCopies(count(), Bounds.UNKNOWN).toArray(Bounds[]::new);
        }
        Stream<Bounds> stated = zones.stream().map(zone -> zone.bounds(field));
        if (number >= columns.columns().size()) {
            // Writers disagree on whether a NULL struct counts among the NULLs of its fields.
            stated = stated.map(bounds -> new Bounds(true, bounds.ranges()));
        }
        return ExprBounds.cast(stated.toArray(Bounds[]::new), field.loggedType(), field.type());
    }

    @Override
    public boolean mayContain(int zone, int number, Scalar value) {
        ListedField field = logged(number);
        return field == null || zones.get(zone).mayContain(field, value);
    }

    private @Nullable ListedField logged(int number) {
        ListedField field = columns.get(number);
        return field == null
                        || field.type().isNested()
                        || field.type().equals(DataType.NULL)
                        || field.equals(ListedField.ROW_ID)
                ? null
                : field;
    }
}

package dev.sheaf.datasource.parquet.prune;

import dev.sheaf.datasource.parquet.meta.ChunkStatistics;
import dev.sheaf.datasource.parquet.meta.LeafColumn;
import dev.sheaf.datasource.parquet.meta.TableLayout;
import dev.sheaf.datasource.prune.Bounds;
import dev.sheaf.datasource.prune.ExprBounds;
import dev.sheaf.datasource.prune.Range;
import dev.sheaf.datasource.prune.ZoneFilter;
import dev.sheaf.datasource.prune.Zones;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.catalog.ExactSummary;
import dev.sheaf.physical.scan.Admission;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row groups of a table that have rows, in table order, with their footers' bounds in the table's types. It lives as
 * long as the table, so a column's bounds are gathered once for all queries. Thread-safe.
 */
public final class RowGroups implements Zones {
    private final List<Field> fields;
    private final List<TableRowGroup> groups;
    private final Map<Integer, Bounds[]> boundsByField = new ConcurrentHashMap<>();

    public RowGroups(TableLayout layout) {
        fields = layout.fields();
        groups = layout.files().stream()
                .flatMap(file -> IntStream.range(0, file.footer().rowGroups().size())
                        .mapToObj(index -> new TableRowGroup(file, index)))
                .filter(group -> group.rowCount() > 0)
                .toList();
    }

    public TableRowGroup get(int zone) {
        return groups.get(zone);
    }

    DataType type(int field) {
        return fields.get(field).type();
    }

    @Override
    public int count() {
        return groups.size();
    }

    @Override
    public Bounds[] bounds(int field) {
        return boundsByField.computeIfAbsent(field, this::gather);
    }

    /** Files are widened in runs of one type, since each widening compiles a cast. */
    private Bounds[] gather(int field) {
        var bounds = new Bounds[groups.size()];
        Arrays.setAll(bounds, zone -> groups.get(zone).statistics(field).bounds());
        for (int from = 0, to; from < bounds.length; from = to) {
            DataType stored = storedType(from, field);
            to = from + 1;
            while (to < bounds.length && storedType(to, field).equals(stored)) {
                to++;
            }
            Bounds[] widened = ExprBounds.cast(Arrays.copyOfRange(bounds, from, to), stored, type(field));
            System.arraycopy(widened, 0, bounds, from, widened.length);
        }
        return bounds;
    }

    private DataType storedType(int zone, int field) {
        LeafColumn column = groups.get(zone).file().column(field);
        return column == null ? type(field) : column.type();
    }

    /** The row groups that the conjuncts {@code filters} may pass. */
    public BitSet leftBy(List<BoundExpr> filters) {
        Admission[] admissions = ZoneFilter.judge(filters, Admission.READ, this);
        var left = new BitSet();
        for (int zone = 0; zone < admissions.length; zone++) {
            left.set(zone, admissions[zone] instanceof Admission.Read);
        }
        return left;
    }

    /** What the footers alone make certain of a field. */
    public ExactSummary summary(int field) {
        long count = 0;
        boolean isCounted = true;
        for (TableRowGroup group : groups) {
            long nulls = group.statistics(field).nullCount();
            isCounted &= nulls >= 0;
            count += group.rowCount() - nulls;
        }
        return new ExactSummary(extreme(field, true), extreme(field, false), isCounted ? count : null);
    }

    /** Null unless every row group that may have a value states its extreme exactly. */
    private @Nullable Scalar extreme(int field, boolean least) {
        Bounds[] widened = bounds(field);
        Scalar best = Scalar.nullOf(type(field));
        for (int zone = 0; zone < widened.length; zone++) {
            if (widened[zone].ranges().isEmpty()) {
                continue;
            }
            ChunkStatistics stated = groups.get(zone).statistics(field);
            Range numbers = widened[zone].ranges().getFirst();
            Scalar end = least ? numbers.min() : numbers.max();
            if (end == null || !(least ? stated.minIsValue() : stated.maxIsValue())) {
                return null;
            }
            if (best.isNull() || (least ? end.compareTo(best) < 0 : end.compareTo(best) > 0)) {
                best = end;
            }
        }
        return best;
    }
}

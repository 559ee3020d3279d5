package dev.sheaf.database.table;

import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.Field;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.Filter;
import dev.sheaf.logical.builder.Relations;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.FilterTarget;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanReader;
import dev.sheaf.physical.scan.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A {@link CustomTable} as the planner sees it. To the planner it takes every filter, like any other scan, and so can be
 * shared: the filters that the application does not apply exactly stay in the request, where the engine applies them.
 *
 * <p>Several readers push down the filters that they all have, and the OR of the rest. So {@code a = 1 AND b < 5} and
 * {@code a = 1 AND b > 9} offer {@code a = 1} and {@code b < 5 OR b > 9}.
 */
public final class ProvidedTable implements Table, ScanProvider {
    private final String name;
    private final List<Field> fields;
    private final CustomTable source;
    private final long rowCount;
    private final Filters filters;

    ProvidedTable(String name, List<Field> fields, CustomTable source) {
        Relations.requireDistinct(fields.stream().map(Field::name).toList());
        this.name = name;
        this.fields = fields;
        this.source = source;
        this.rowCount = Math.max(0, UserCode.call(culprit(name), source::estimatedRowCount));
        this.filters = new Filters(fields);
    }

    public static ProvidedTable of(String name, CustomTable source) {
        var schema = UserCode.call(culprit(name), () -> Objects.requireNonNull(source.schema(), "It has no schema"));
        return new ProvidedTable(name, ArrowTypes.fields(schema, ArrowTypes.NO_DICTIONARIES), source);
    }

    static String culprit(String table) {
        return "The table " + table;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double rowCount() {
        return (double) rowCount;
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return ColumnStatistics.UNKNOWN;
    }

    @Override
    public boolean callsApplication() {
        return true;
    }

    @Override
    public boolean isOneShot() {
        return source instanceof OneShotReader;
    }

    /** Besides what the engine applies to rows, it takes the bounds that the application could prune by. */
    @Override
    public Pushdown pushdown(FilterTarget target) {
        boolean isHint = !isOneShot() && target.terms().stream().allMatch(term -> DomainFilters.columnOf(term) != null);
        return isHint || target.filtersRows() ? Pushdown.INEXACT : Pushdown.UNSUPPORTED;
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        return request.readers().size() == 1 ? scanForOne(request) : scanForSeveral(request);
    }

    private ScanExec scanForOne(ScanRequest request) {
        ScanReader reader = request.readers().getFirst();
        var pushed = new ArrayList<Filter>();
        var remaining = new ArrayList<BoundExpr>();
        for (BoundExpr conjunct : reader.filters()) {
            if (offer(filters.translate(conjunct), pushed) != CustomTable.Pushdown.EXACT) {
                remaining.add(conjunct);
            }
        }
        var rest = new ScanReader(reader.outputs(), remaining, reader.dynamicFilters(), reader.limit());
        return new CustomScanExec(
                this,
                source,
                List.copyOf(pushed),
                limitOf(List.of(rest), List.of()),
                new ScanRequest(List.of(rest), request.pruning()));
    }

    private ScanExec scanForSeveral(ScanRequest request) {
        List<ScanReader> readers = request.readers();
        List<BoundExpr> common = readers.getFirst().filters().stream()
                .filter(conjunct ->
                        readers.stream().allMatch(reader -> reader.filters().contains(conjunct)))
                .toList();
        var pushed = new ArrayList<Filter>();
        var exact = new ArrayList<BoundExpr>();
        for (BoundExpr conjunct : common) {
            if (offer(filters.translate(conjunct), pushed) == CustomTable.Pushdown.EXACT) {
                exact.add(conjunct);
            }
        }
        offer(
                Filters.junction(
                        readers.stream()
                                .map(reader -> ownFilter(reader, common))
                                .distinct()
                                .toList(),
                        Filter.Or::new),
                pushed);
        return new CustomScanExec(this, source, List.copyOf(pushed), limitOf(readers, exact), request);
    }

    /** The table can count a reader's rows only if none is dropped later, by a filter other than the {@code exact} ones. */
    private static OptionalLong limitOf(List<ScanReader> readers, List<BoundExpr> exact) {
        boolean allStop = readers.stream()
                .allMatch(reader -> reader.limit() != ScanReader.ALL_ROWS && exact.containsAll(reader.filters()));
        return allStop ? readers.stream().mapToLong(ScanReader::limit).max() : OptionalLong.empty();
    }

    /** A filter that all the reader's rows pass, made of its conjuncts beyond {@code common}, or null if there is none. */
    private @Nullable Filter ownFilter(ScanReader reader, List<BoundExpr> common) {
        var accepted = new ArrayList<Filter>();
        reader.filters().stream()
                .filter(conjunct -> !common.contains(conjunct))
                .forEach(conjunct -> offer(filters.translate(conjunct), accepted));
        return Filters.junction(accepted, Filter.And::new);
    }

    /** Adds the filter to {@code accepted} if the application wants it. */
    private CustomTable.Pushdown offer(@Nullable Filter filter, List<Filter> accepted) {
        if (filter == null) {
            return CustomTable.Pushdown.UNSUPPORTED;
        }
        CustomTable.Pushdown answer = UserCode.call(
                culprit(name), () -> Objects.requireNonNull(source.pushdown(filter), "pushdown gave null"));
        if (answer != CustomTable.Pushdown.UNSUPPORTED) {
            accepted.add(filter);
        }
        return answer;
    }
}

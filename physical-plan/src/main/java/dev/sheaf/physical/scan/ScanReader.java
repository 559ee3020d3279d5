package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.type.DataType;
import java.util.BitSet;
import java.util.List;

/**
 * What one reader wants of a scan.
 *
 * @param outputs its columns: fields, or expressions that cannot fail, which readers then share
 * @param filters conjuncts; one that can fail is guarded by all those before it
 * @param limit it needs only the first so many rows that pass its filters. A scan may ignore that.
 */
public record ScanReader(
        List<BoundExpr> outputs, List<BoundExpr> filters, List<FilterTarget> dynamicFilters, long limit) {
    public static final long ALL_ROWS = Long.MAX_VALUE;

    public ScanReader(List<BoundExpr> outputs, List<BoundExpr> filters, List<FilterTarget> dynamicFilters) {
        this(outputs, filters, dynamicFilters, ALL_ROWS);
    }

    public ScanReader withLimit(long rows) {
        return new ScanReader(outputs, filters, dynamicFilters, rows);
    }

    /** The fields that any of its expressions read. */
    public BitSet fields() {
        var fields = new BitSet();
        outputs.forEach(output -> fields.or(output.inputs()));
        filters.forEach(filter -> fields.or(filter.inputs()));
        dynamicFilters.forEach(target -> target.terms().forEach(term -> fields.or(term.inputs())));
        return fields;
    }

    public List<DataType> types() {
        return outputs.stream().map(BoundExpr::type).toList();
    }

    @Override
    public String toString() {
        return "columns=" + outputs + (filters.isEmpty() ? "" : " filters=" + filters)
                + (dynamicFilters.isEmpty() ? "" : " dynamic=" + dynamicFilters);
    }
}

package dev.sheaf.physical.scan;

import dev.sheaf.exec.expr.BoundExpr;
import java.util.BitSet;
import java.util.List;

/**
 * What one reader wants of a scan.
 *
 * @param outputs its columns: fields, or expressions that cannot fail, which readers then share
 * @param filters conjuncts; one that can fail is guarded by all those before it
 */
public record ScanReader(List<BoundExpr> outputs, List<BoundExpr> filters, List<FilterTarget> dynamicFilters) {
    /** The fields that any of its expressions read. */
    public BitSet fields() {
        var fields = new BitSet();
        outputs.forEach(output -> fields.or(output.inputs()));
        filters.forEach(filter -> fields.or(filter.inputs()));
        dynamicFilters.forEach(target -> target.terms().forEach(term -> fields.or(term.inputs())));
        return fields;
    }
}

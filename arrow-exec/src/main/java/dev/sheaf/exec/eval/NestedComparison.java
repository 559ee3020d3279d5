package dev.sheaf.exec.eval;

import dev.sheaf.exec.expr.Comparison;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import dev.sheaf.exec.vector.Vector;

/** Compares two lists, structs or maps, part by part. */
record NestedComparison(Comparison comparison, DataType type) implements Matcher {
    @Override
    public void match(Vector[] operands, Selection selection, Selection output) {
        Vector left = operands[0];
        Vector right = operands[1];
        int kept = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = selection.rows()[i];
            int order = ValueOrder.compare(type, left.base(), left.ids()[row], right.base(), right.ids()[row]);
            output.rows()[kept] = row;
            kept += comparison.holds(order) ? 1 : 0;
        }
        output.setCount(kept);
    }
}

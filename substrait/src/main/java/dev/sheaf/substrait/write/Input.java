package dev.sheaf.substrait.write;

import dev.sheaf.exec.type.Scalar;
import dev.sheaf.logical.plan.Column;
import dev.sheaf.substrait.wire.Messages;
import dev.sheaf.substrait.wire.NewerField;
import io.substrait.proto.FilterRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** A written input of the relation being written. It gets an anchor if an outer reference turns out to read its row. */
final class Input {
    private final Rel rel;
    private final List<Column> columns;
    private int anchor;

    Input(Rel rel, List<Column> columns) {
        this.rel = rel;
        this.columns = columns;
    }

    List<Column> columns() {
        return columns;
    }

    int anchor(IntSupplier fresh) {
        if (anchor == 0) {
            anchor = fresh.getAsInt();
        }
        return anchor;
    }

    /** To be asked after the expressions over this input are written. */
    Rel rel() {
        return anchor == 0 ? rel : annotate(rel, common -> NewerField.REL_ANCHOR.set(common, anchor));
    }

    /**
     * Edits a relation's common part. A reference has none, and a lateral join's anchor stands for its left row, so
     * these two go under a filter that passes every row.
     */
    static Rel annotate(Rel rel, Consumer<RelCommon.Builder> edit) {
        Rel holder = rel.hasReference() || rel.getRelTypeCase() == Rel.RelTypeCase.RELTYPE_NOT_SET
                ? Rel.newBuilder()
                        .setFilter(FilterRel.newBuilder()
                                .setInput(rel)
                                .setCondition(ExpressionWriter.literal(Scalar.TRUE)))
                        .build()
                : rel;
        RelCommon.Builder common = Messages.common(holder).toBuilder();
        edit.accept(common);
        return Messages.withCommon(holder, common.build());
    }
}

package dev.sheaf.exec.eval;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** An expression's values as a flat vector. A constant is spread over every position once, and then reused. */
final class FlatValue implements Evaluator {
    private final Evaluator source;
    private final DataType type;
    private final Workspace workspace;
    private @Nullable FlatVector buffer;
    private @Nullable Vector spreadConstant;

    FlatValue(Evaluator source, DataType type, Workspace workspace) {
        this.source = source;
        this.type = type;
        this.workspace = workspace;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public FlatVector evaluate(Vector[] columns, Selection rows) {
        Vector values = source.evaluate(columns, rows);
        if (values instanceof FlatVector flat) {
            return flat;
        }
        if (buffer == null) {
            buffer = workspace.vector(type);
        }
        if (values == spreadConstant) {
            return buffer;
        }
        boolean constant = values instanceof ConstantVector;
        spreadConstant = constant ? values : null;
        return buffer.flatten(values, constant ? Selection.first(workspace.capacity()) : rows);
    }
}

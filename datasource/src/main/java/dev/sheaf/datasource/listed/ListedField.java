package dev.sheaf.datasource.listed;

import dev.sheaf.exec.eval.Constants;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import java.util.List;

/**
 * A column of a {@link ListedTable}, or a part of one, and how to find it in a file.
 *
 * @param type what queries see
 * @param loggedType what the log says that it is, and so the type of its bounds. Values are cast where the two differ
 * @param id finds it in a file that has field ids, unless it is {@link #NO_ID}
 * @param storedNames find it otherwise. A field that goes by its name alone may be stored in another case
 * @param absent its value, of the logged type, in a file that lacks it
 * @param children one for each child of its type. Only those of a struct are sought; the others go by position
 */
public record ListedField(
        String name,
        DataType type,
        DataType loggedType,
        int id,
        List<String> storedNames,
        Scalar absent,
        List<ListedField> children) {
    public static final int NO_ID = -1;

    /** See {@link ListedTable#withRowIds}. No log gives a field a negative id. */
    static final ListedField ROW_ID = of("rowid", DataType.BIGINT, -2, List.of(), List.of());

    /** One that has the log's own type, and no default. */
    public static ListedField of(
            String name, DataType type, int id, List<String> storedNames, List<ListedField> children) {
        return new ListedField(name, type, type, id, storedNames, Scalar.nullOf(type), children);
    }

    public Field field() {
        return new Field(name, type);
    }

    /** A value of the log's, as queries see it. */
    public Scalar fromLogged(Scalar value) {
        if (value.isNull()) {
            return Scalar.nullOf(type);
        }
        return value.type().equals(type)
                ? value
                : Constants.evaluate(
                        new BoundExpr.Call(new Operation.Cast(false), List.of(new BoundExpr.Constant(value)), type));
    }

    boolean hasDefaultWithin() {
        return children.stream().anyMatch(child -> !child.absent.isNull() || child.hasDefaultWithin());
    }
}

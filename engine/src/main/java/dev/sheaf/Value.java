package dev.sheaf;

import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.result.JavaValues;
import dev.sheaf.exec.function.cast.TextForms;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.logical.builder.Conversions;
import dev.sheaf.logical.builder.SessionZone;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.physical.runtime.Failures;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One SQL value, or NULL, with its type. It comes from a {@link Row} or a Java object, and can be a parameter. Immutable. */
public final class Value {
    private final Scalar scalar;

    /** That of the session whose result it is from, for its text and its casts. */
    private final TimeZone zone;

    Value(Scalar scalar) {
        this(scalar, TimeZone.UTC);
    }

    Value(Scalar scalar, TimeZone zone) {
        this.zone = zone;
        this.scalar = scalar;
    }

    /** The object under the SQL type of its class. Null is a NULL without a type. */
    public static Value of(@Nullable Object object) {
        return object instanceof Value value ? value : new Value(Failures.guard(() -> SqlValues.of(object)));
    }

    /** A list of the values, each cast to {@code elementType}. */
    public static Value list(SqlType elementType, List<Value> elements) {
        List<Scalar> cast =
                elements.stream().map(each -> each.cast(elementType).scalar).toList();
        return new Value(Failures.guard(() -> NestedWriter.scalar(DataType.list(elementType.dataType()), cast)));
    }

    Scalar scalar() {
        return scalar;
    }

    public SqlType type() {
        return new SqlType(scalar.type());
    }

    public boolean isNull() {
        return scalar.isNull();
    }

    /** As {@link Row#get(int)}. */
    public @Nullable Object get() {
        return JavaValues.natural(scalar);
    }

    /** As {@link Row#get(int, Class)}, but NULL is an error. */
    public <T> T as(Class<T> type) {
        return JavaValues.require(scalar, type, zone);
    }

    /** A list's elements, a struct's fields, or a map's entries as structs of key and value. Other values have none. */
    public List<Value> elements() {
        return scalar.type().isNested() && !scalar.isNull()
                ? scalar.elements().stream().map(each -> new Value(each, zone)).toList()
                : List.of();
    }

    /** The same as SQL's {@code CAST}. */
    public Value cast(SqlType type) {
        Supplier<Scalar> cast = () -> Conversions.evaluate(Conversions.cast(new Expr.Literal(scalar), type.dataType()));
        return new Value(Failures.guard(() -> SessionZone.within(zone, cast)), zone);
    }

    /**
     * This date or timestamp as the reading of a clock that is {@code offset} ahead of UTC. It keeps its type, and where a
     * statement needs a TIMESTAMPTZ it is the instant of that reading.
     */
    public Value withUtcOffset(Duration offset) {
        if (!scalar.type().isLocalTime()) {
            throw new IllegalStateException("A value of type " + scalar.type() + " takes no offset from UTC");
        }
        return new Value(scalar.withUtcOffset(offset));
    }

    /** Whether the other has the same type and the same content. */
    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof Value other && scalar.equals(other.scalar);
    }

    @Override
    public int hashCode() {
        return scalar.hashCode();
    }

    /** As {@code CAST(value AS VARCHAR)} spells it, or {@code NULL}. */
    @Override
    public String toString() {
        return TextForms.format(scalar, zone);
    }
}

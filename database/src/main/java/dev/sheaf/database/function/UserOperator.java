package dev.sheaf.database.function;

import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.exec.arrow.ArrowColumns;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.function.BatchTransform;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.extension.ArrowOperator;
import dev.sheaf.logical.builder.PlanBuilder;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Schema;

/** The application's {@link ArrowOperator.Factory}, for one list of input columns. */
public record UserOperator(String name, ArrowOperator.Factory factory, List<Field> inputs, List<Field> outputs)
        implements BatchTransform {
    /** What the factory's operators make of {@code input}. */
    public static PlanBuilder over(PlanBuilder input, String name, ArrowOperator.Factory factory) {
        Schema given = ArrowColumns.schema(input.fields());
        List<Field> outputs = UserCode.call(
                culprit(name),
                () -> ArrowTypes.fields(
                        Objects.requireNonNull(factory.schema(given), "It has no schema"), ArrowTypes.NO_DICTIONARIES));
        return input.transform(new UserOperator(name, factory, input.fields(), outputs), outputs);
    }

    static String culprit(String name) {
        return "The operator " + name;
    }

    @Override
    public Instance open(Output output, MemoryReservation memory) {
        return OpenOperator.open(this, output, memory);
    }
}

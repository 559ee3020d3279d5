package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters of a {@link Definition}: required ones, then optional ones or a repeating one. */
final class ParameterList {
    private final List<Parameter> parameters = new ArrayList<>();
    private int required;
    private boolean repeatsLast;

    void addRequired(Parameter parameter) {
        parameters.add(parameter);
        required++;
    }

    void addOptional(Parameter parameter) {
        parameters.add(parameter);
    }

    void repeatLast() {
        repeatsLast = true;
    }

    String label(int index) {
        return parameters.get(index).label();
    }

    /** The arguments as the parameters take them, or null if they do not. */
    @Nullable
    List<Argument> coerce(List<Argument> arguments) {
        if (arguments.size() < required || (arguments.size() > parameters.size() && !repeatsLast)) {
            return null;
        }
        List<Argument> coerced = new ArrayList<>();
        for (Argument argument : arguments) {
            Parameter parameter = parameters.get(Math.min(coerced.size(), parameters.size() - 1));
            DataType type = parameter.coercion().apply(argument);
            if (type == null) {
                return null;
            }
            coerced.add(type.equals(argument.type()) ? argument : Argument.of(type));
        }
        return coerced;
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        for (int i = 0; i < parameters.size(); i++) {
            text.append(i < required ? "" : "[").append(i == 0 ? "" : ", ").append(label(i));
        }
        return text + "]".repeat(parameters.size() - required) + (repeatsLast ? ", ..." : "");
    }
}

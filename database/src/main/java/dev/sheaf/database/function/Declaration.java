package dev.sheaf.database.function;

import dev.sheaf.database.mapping.JavaTypes;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's function before it has a name.
 *
 * @param resultType null to go by {@code resultClass}
 */
public record Declaration(
        List<ParameterType> parameters,
        Class<?> resultClass,
        @Nullable DataType resultType,
        Body body,
        boolean isPure,
        boolean isStrict) {
    public Declaration(List<ParameterType> parameters, Class<?> resultClass, Body body) {
        this(parameters, resultClass, null, body, false, true);
    }

    public Declaration asPure() {
        return new Declaration(parameters, resultClass, resultType, body, true, isStrict);
    }

    public Declaration acceptingNulls() {
        return new Declaration(parameters, resultClass, resultType, body, isPure, false);
    }

    public Declaration returning(DataType type) {
        return new Declaration(parameters, resultClass, type, body, isPure, isStrict);
    }

    DataType result(String name) {
        DataType type = resultType == null ? JavaTypes.ofDeclaration(resultClass) : resultType;
        if (type == null) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "The function " + name + " needs returning(type), because the class " + resultClass.getSimpleName()
                            + " does not settle a SQL type");
        }
        return type;
    }

    /** Null if the function does not take these arguments. */
    @Nullable
    Signature resolve(String name, List<Argument> arguments) {
        if (arguments.size() != parameters.size()) {
            return null;
        }
        var types = new ArrayList<DataType>();
        for (Argument argument : arguments) {
            DataType type = parameters.get(types.size()).typeFor(argument);
            if (type == null) {
                return null;
            }
            types.add(type);
        }
        return new Signature(List.copyOf(types), result(name));
    }
}

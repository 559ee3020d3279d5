package dev.sheaf.exec.function.scalar.time;

import static dev.sheaf.exec.function.scalar.Parameter.POINT;
import static dev.sheaf.exec.type.DataType.INTERVAL;
import static dev.sheaf.exec.type.DataType.TIMESTAMP;
import static dev.sheaf.exec.type.DataType.TIMESTAMPTZ;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.function.scalar.Typing;
import dev.sheaf.exec.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The signatures of functions that take several points in time. */
final class PointTyping {
    private PointTyping() {}

    /** Two points after the {@code leading} parameters. Each keeps its type, unless the other is a TIMESTAMPTZ. */
    static Typing between(DataType result, DataType... leading) {
        String labels = Stream.of(leading).map(type -> type + ", ").collect(Collectors.joining());
        return new Typing(labels + "point, point", result.toString(), arguments -> {
            if (arguments.size() != leading.length + 2) {
                return null;
            }
            var types = new ArrayList<DataType>();
            for (Argument argument : arguments) {
                Parameter parameter = types.size() < leading.length ? Parameter.of(leading[types.size()]) : POINT;
                DataType type = parameter.coercion().apply(argument);
                if (type == null) {
                    return null;
                }
                types.add(type);
            }
            if (types.contains(TIMESTAMPTZ)) {
                types.replaceAll(type -> type.isLocalTime() ? TIMESTAMPTZ : type);
            }
            return new Signature(List.copyOf(types), result);
        });
    }

    /** A stride, a point and perhaps an origin, which meet in a type that is at least {@code narrowest}. */
    static Typing binned(String label, DataType narrowest) {
        return new Typing("INTERVAL, " + label + "[, " + label + "]", label, arguments -> {
            if (arguments.size() < 2 || arguments.size() > 3 || !Coercions.isImplicit(arguments.getFirst(), INTERVAL)) {
                return null;
            }
            var points = new ArrayList<>(arguments.subList(1, arguments.size()));
            points.add(Argument.of(Coercions.isUntyped(arguments.get(1)) ? TIMESTAMP : narrowest));
            DataType type = Coercions.commonPoint(points);
            return type == null
                    ? null
                    : new Signature(List.of(INTERVAL, type, type).subList(0, arguments.size()), type);
        });
    }
}

package dev.sheaf.exec.function.scalar;

import static dev.sheaf.exec.function.scalar.Definition.function;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.cast.Coercions;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.EnumLabels;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;

/** The functions of an ENUM's type. All but {@code enum_code} take a NULL of that type too. */
public final class EnumFunctions {
    private static final Parameter ENUM =
            new Parameter("enum", argument -> argument.type().kind() == TypeKind.ENUM ? argument.type() : null);
    private static final DataType TEXTS = DataType.list(DataType.VARCHAR);

    private static final Typing BOUNDS = new Typing("enum, enum", TEXTS.toString(), arguments -> {
        DataType type = arguments.size() == 2 ? Coercions.common(arguments) : null;
        return type != null && type.kind() == TypeKind.ENUM ? new Signature(List.of(type, type), TEXTS) : null;
    });

    private EnumFunctions() {}

    public static List<Overload> functions() {
        return List.of(
                function("enum_code", "The value's position in its type, from 0.")
                        .takes(ENUM)
                        .returns(DataType.INTEGER)
                        .neverFails()
                        .increasing()
                        .kernel(Kernels::copy),
                function("enum_first", "The first value of the type.")
                        .takes(ENUM)
                        .returns(DataType.VARCHAR)
                        .neverFails()
                        .seesNulls()
                        .kernelFor(call -> label(call, 0)),
                function("enum_last", "The last value of the type.")
                        .takes(ENUM)
                        .returns(DataType.VARCHAR)
                        .neverFails()
                        .seesNulls()
                        .kernelFor(
                                call -> label(call, call.type(0).labels().all().size() - 1)),
                function("enum_range", "All values of the type, as in `enum_range(NULL::grade)`.")
                        .takes(ENUM)
                        .returns(TEXTS)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(EnumFunctions::range),
                function("enum_range_boundary", "The values from the first to the second. NULL leaves that end open.")
                        .typed(BOUNDS)
                        .neverFails()
                        .seesNulls()
                        .kernelWith(EnumFunctions::range));
    }

    private static Kernel label(CallSite call, int position) {
        List<String> labels = call.type(0).labels().all();
        Scalar label = labels.isEmpty() ? Scalar.nullOf(DataType.VARCHAR) : Scalar.ofText(labels.get(position));
        return Kernels.perRow((_, row, result) -> result.set(row, label));
    }

    private static Kernel range(CallSite call, MemoryReservation memory) {
        EnumLabels labels = call.type(0).labels();
        var list = new NestedWriter(memory);
        return Kernels.perRow((arguments, row, result) -> {
            list.clear();
            long last = bound(arguments, 1, row, labels.all().size() - 1);
            for (long position = bound(arguments, 0, row, 0); position <= last; position++) {
                list.addBytes(labels.bytes(position), 0, labels.bytes(position).length);
            }
            list.finish(result, row);
        });
    }

    private static long bound(FlatVector[] arguments, int index, int row, int open) {
        return arguments.length == 1 || arguments[index].isNull(row) ? open : Kernels.longs(arguments[index])[row];
    }
}

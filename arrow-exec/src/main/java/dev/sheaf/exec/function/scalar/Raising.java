package dev.sheaf.exec.function.scalar;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import java.util.List;

/** Errors that a query raises itself. */
public final class Raising {
    private Raising() {}

    public static List<Overload> functions() {
        return List.of(Definition.function("error", "Fails the query with this message, if a row gets here.")
                .takes(DataType.VARCHAR)
                .returns(DataType.NULL)
                .isVolatile()
                .kernel(Kernels.longPerRow((arguments, row) -> {
                    throw KernelErrors.data(Kernels.textAt(arguments[0], row));
                })));
    }
}

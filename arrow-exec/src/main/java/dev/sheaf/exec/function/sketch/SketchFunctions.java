package dev.sheaf.exec.function.sketch;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.type.DataType.BLOB;
import static dev.sheaf.exec.type.DataType.DOUBLE;

import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;

/** The scalar functions of {@link QuantileSketch}es. */
public final class SketchFunctions {
    private SketchFunctions() {}

    public static List<Overload> functions() {
        return List.of(function(
                        "sketch_quantile",
                        "The quantile of a [sketch](aggregates.md#sketches) at a fraction from 0 to 1.")
                .takes(BLOB, DOUBLE)
                .returns(DOUBLE)
                .kernel(Kernels.perRow(SketchFunctions::quantile)));
    }

    private static void quantile(FlatVector[] arguments, int row, FlatVector result) {
        double fraction = Kernels.doubleAt(arguments[1], row);
        if (!(fraction >= 0 && fraction <= 1)) {
            throw KernelErrors.data("The fraction of sketch_quantile must be between 0 and 1, not " + fraction);
        }
        QuantileSketch sketch = QuantileSketch.parse(arguments[0].get(row, BLOB).bytes());
        result.set(row, sketch.isEmpty() ? Scalar.nullOf(DOUBLE) : Scalar.ofDouble(DOUBLE, sketch.quantile(fraction)));
    }
}

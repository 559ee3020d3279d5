package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.FlatVector;
import java.util.List;
import java.util.StringJoiner;

/**
 * Gives TRUE where its first argument is, and fails anywhere else. As a filter it checks a rule of PromQL, and unlike a
 * column it is not pruned when nothing reads it.
 *
 * @param labels name the further arguments, which the error shows
 */
public record Requirement(String problem, List<String> labels) implements ScalarFunction {
    @Override
    public String name() {
        return "require";
    }

    @Override
    public Signature resolve(List<Argument> arguments) {
        return new Signature(arguments.stream().map(Argument::type).toList(), DataType.BOOLEAN);
    }

    @Override
    public boolean canFail(CallSite call) {
        return true;
    }

    @Override
    public boolean isStrict() {
        return false;
    }

    @Override
    public Kernel kernel(CallSite call, MemoryReservation memory) {
        return Kernels.longPerRow((arguments, row) -> {
            if (arguments[0].isNull(row) || Kernels.longs(arguments[0])[row] == 0) {
                throw KernelErrors.data(problem + describe(arguments, row, memory));
            }
            return 1;
        });
    }

    private String describe(FlatVector[] arguments, int row, MemoryReservation memory) {
        var series = new LabelSets.Builder(memory);
        series.addNamed(labels, arguments, 1, row);
        var text = new StringJoiner(", ", ": {", "}").setEmptyValue("");
        series.labels.forEach((name, value) -> text.add(name + "=\"" + value + "\""));
        return text.toString();
    }
}

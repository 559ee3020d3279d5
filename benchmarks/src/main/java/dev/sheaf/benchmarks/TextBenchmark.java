package dev.sheaf.benchmarks;

import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.BoundExpr;
import dev.sheaf.exec.expr.Operation;
import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.registry.FunctionRegistry;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.text.Utf8Check;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per row of the loops over text, on addresses of about 70 bytes that lie one after another. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Batch.CAPACITY)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class TextBenchmark {
    private static final int LETTERS = 26;

    /** The share of words in Cyrillic. */
    @Param({"0", "0.2"})
    public double foreign;

    private final BytesVector texts = new BytesVector(Batch.CAPACITY, MemoryReservation.unbudgeted());

    /** A function of the text, and then its other arguments. */
    @State(Scope.Thread)
    public static class Call {
        @Param({
            "length",
            "lower",
            "like %needle%",
            "ilike %Needle%",
            "contains needle",
            "strpos needle",
            "replace / -",
            "split_part / 4",
            "regexp_matches [0-9]+x",
            "regexp_extract //([^/]+)/ 1"
        })
        public String call = "length";

        private Evaluator evaluator = (columns, _) -> columns[0];

        @Setup
        public void compile() {
            List<String> words = List.of(call.split(" "));
            var operands = new ArrayList<BoundExpr>(List.of(new BoundExpr.Input(0, "text", DataType.VARCHAR)));
            var arguments = new ArrayList<>(List.of(new Argument(DataType.VARCHAR, null)));
            for (String word : words.subList(1, words.size())) {
                Scalar value = word.matches("\\d")
                        ? Scalar.ofLong(DataType.BIGINT, Long.parseLong(word))
                        : Scalar.ofText(word);
                operands.add(new BoundExpr.Constant(value));
                arguments.add(new Argument(value.type(), value));
            }
            var resolved = FunctionRegistry.builtIn().resolveScalar(words.getFirst(), arguments);
            var bound = new BoundExpr.Call(
                    new Operation.Invoke(resolved.function()),
                    operands,
                    resolved.signature().result());
            evaluator = Evaluator.compile(bound, MemoryReservation.unbudgeted());
        }
    }

    @Setup
    public void prepare() {
        var random = new SplittableRandom(1);
        for (int row = 0; row < Batch.CAPACITY; row++) {
            var text = new StringBuilder("https:/");
            for (int words = random.nextInt(5, 12); words > 0; words--) {
                char first = random.nextDouble() < foreign ? 'А' : 'a';
                text.append('/');
                random.ints(random.nextInt(3, 11), first, first + LETTERS).forEach(text::appendCodePoint);
            }
            texts.set(row, text.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    @Benchmark
    public Vector evaluate(Call function) {
        return function.evaluator.evaluate(new Vector[] {texts}, Selection.first(Batch.CAPACITY));
    }

    @Benchmark
    public boolean checkUtf8() {
        return Utf8Check.areValid(texts, Batch.CAPACITY);
    }
}

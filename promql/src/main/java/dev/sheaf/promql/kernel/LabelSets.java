package dev.sheaf.promql.kernel;

import dev.sheaf.exec.function.Argument;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.ScalarFunction;
import dev.sheaf.exec.function.Signature;
import dev.sheaf.exec.function.kernel.KernelErrors;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The functions that take apart and put together sets of labels, which are JSON objects. */
public final class LabelSets {
    /**
     * Stands among a vector's labels for all those of a set that the query does not name, as {@link Others} spells them.
     * No real label is called so, since half a character is not UTF-8.
     */
    public static final String OTHERS = "others" + Character.MIN_SURROGATE;

    private LabelSets() {}

    public interface LabelSetFunction extends ScalarFunction {
        @Override
        default boolean isStrict() {
            return false;
        }

        @Override
        default boolean canFail(CallSite call) {
            return false;
        }
    }

    private static Signature returning(DataType result, List<Argument> arguments) {
        return new Signature(arguments.stream().map(Argument::type).toList(), result);
    }

    /** One label of a set, or NULL. It leaves it to {@link Others} to refuse what is no set. */
    public record Member(String label) implements LabelSetFunction {
        @Override
        public String name() {
            return "label[" + label + "]";
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return returning(DataType.VARCHAR, arguments);
        }

        @Override
        public Kernel kernel(CallSite call, MemoryReservation memory) {
            var document = new JsonDocument(memory);
            byte[] key = label.getBytes(StandardCharsets.UTF_8);
            return Kernels.perRow((arguments, row, result) -> {
                var sets = (BytesVector) arguments[0];
                boolean isRead = !sets.isNull(row)
                        && document.tryRead(sets.data(), sets.starts()[row], sets.lengths()[row]) == null;
                int value = isRead ? document.member(JsonDocument.ROOT, key) : JsonDocument.ABSENT;
                if (value == JsonDocument.ABSENT || document.isNull(value) || document.isNested(value)) {
                    result.setNull(row);
                } else {
                    document.copyBytes(value, (BytesVector) result, row);
                }
            });
        }
    }

    /** The labels of some sets, but for those named, in the one spelling that equal sets have. NULL if there are none. */
    public record Others(Set<String> named) implements LabelSetFunction {
        @Override
        public String name() {
            return "labels_but" + new TreeSet<>(named);
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return returning(DataType.VARCHAR, arguments);
        }

        @Override
        public boolean canFail(CallSite call) {
            return true;
        }

        @Override
        public Kernel kernel(CallSite call, MemoryReservation memory) {
            var builder = new Builder(memory);
            return Kernels.perRow((arguments, row, result) -> {
                for (FlatVector sets : arguments) {
                    builder.addAll(sets, row);
                }
                builder.labels.keySet().removeIf(named::contains);
                if (builder.labels.isEmpty()) {
                    result.setNull(row);
                } else {
                    builder.finish(result, row);
                }
            });
        }
    }

    /** The set of the labels that are its arguments, with sorted keys. */
    public record Assemble(List<String> labels) implements LabelSetFunction {
        @Override
        public String name() {
            return "label_set" + labels;
        }

        @Override
        public Signature resolve(List<Argument> arguments) {
            return returning(DataType.JSON, arguments);
        }

        @Override
        public Kernel kernel(CallSite call, MemoryReservation memory) {
            var builder = new Builder(memory);
            return Kernels.perRow((arguments, row, result) -> {
                builder.addNamed(labels, arguments, 0, row);
                builder.finish(result, row);
            });
        }
    }

    /** Gathers one series' labels at a time. Of two with one name, the first that is not empty counts. */
    static final class Builder {
        final SortedMap<String, String> labels = new TreeMap<>();
        private final JsonDocument document;
        private final JsonWriter writer;

        Builder(MemoryReservation memory) {
            document = new JsonDocument(memory);
            writer = new JsonWriter(memory);
        }

        /** The values are the arguments from {@code first} on. */
        void addNamed(List<String> names, FlatVector[] arguments, int first, int row) {
            for (int i = 0; i < names.size(); i++) {
                FlatVector values = arguments[first + i];
                if (names.get(i).equals(OTHERS)) {
                    addAll(values, row);
                } else if (!values.isNull(row)) {
                    labels.put(names.get(i), Kernels.textAt(values, row));
                }
            }
        }

        private void addAll(FlatVector sets, int row) {
            if (sets.isNull(row) || document.read((BytesVector) sets, row).isNull(JsonDocument.ROOT)) {
                return;
            }
            require(document.isObject(JsonDocument.ROOT));
            document.members(JsonDocument.ROOT).forEach((name, value) -> {
                require(!document.isNested(value));
                String text = document.isNull(value) ? "" : document.string(value);
                if (!text.isEmpty()) {
                    labels.putIfAbsent(name, text);
                }
            });
        }

        private void require(boolean isFlatObject) {
            if (!isFlatObject) {
                throw KernelErrors.data(
                        "A series' labels must be a JSON object without arrays or objects in it, but are "
                                + document.excerpt(JsonDocument.ROOT));
            }
        }

        private void finish(FlatVector result, int row) {
            writer.open('{');
            labels.forEach((name, text) -> writer.key(name).string(text));
            writer.close('}').finish((BytesVector) result, row);
            labels.clear();
        }
    }
}

package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.EnumLabels;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The casts between an ENUM and its labels, which must match exactly. */
final class EnumCasts {
    private static final int MAX_LISTED_LABELS = 10;

    private EnumCasts() {}

    static RowCast toText(DataType from) {
        EnumLabels labels = from.labels();
        return (source, row, result) -> {
            ((BytesVector) result).set(row, labels.bytes(Kernels.longs(source)[row]));
            return true;
        };
    }

    static RowCast fromText(DataType to) {
        EnumLabels labels = to.labels();
        return new RowCast() {
            @Override
            public boolean convert(FlatVector source, int row, FlatVector result) {
                var texts = (BytesVector) source;
                int position = labels.positionOf(texts.data(), texts.starts()[row], texts.lengths()[row]);
                Kernels.longs(result)[row] = Math.max(position, 0);
                return position >= 0;
            }

            @Override
            public String reason() {
                String rest = labels.all().size() > MAX_LISTED_LABELS ? ", ...]" : "]";
                return labels.all().stream()
                        .limit(MAX_LISTED_LABELS)
                        .collect(Collectors.joining(", ", "it is not one of [", rest));
            }
        };
    }

    /** Gives each value's label to {@code fromText}. */
    static RowCast throughText(DataType from, RowCast fromText, MemoryReservation memory) {
        var label = new BytesVector(1, memory);
        RowCast toText = toText(from);
        return new RowCast() {
            @Override
            public boolean convert(FlatVector source, int row, FlatVector result) {
                label.reset();
                label.ensureCapacity(row + 1L);
                return toText.convert(source, row, label) && fromText.convert(label, row, result);
            }

            @Override
            public @Nullable String reason() {
                return fromText.reason();
            }
        };
    }
}

package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.MapKeys;
import dev.sheaf.exec.type.NestedReader;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts a list, a struct or a map element by element. TRY_CAST makes NULL only the elements that fail. */
final class NestedCast implements RowCast {
    private final NestedReader elements = new NestedReader();
    private final NestedWriter writer;
    private final List<ElementCast> casts = new ArrayList<>();
    /** For a struct, where each field comes from; otherwise empty. */
    private final int[] sources;

    private final boolean isMap;
    private @Nullable String reason;

    NestedCast(DataType from, DataType to, boolean lenient, MemoryReservation memory) {
        writer = new NestedWriter(memory);
        isMap = to.kind() == TypeKind.MAP;
        if (to.kind() != TypeKind.STRUCT) {
            sources = new int[0];
            // A map's key may not become NULL, so a map fails as a whole.
            casts.add(new ElementCast(from.element(), to.element(), lenient && to.kind() == TypeKind.LIST, memory));
            return;
        }
        sources = NestedTypes.sources(from, to);
        for (int field = 0; field < sources.length; field++) {
            DataType source = sources[field] < 0 ? DataType.NULL : from.child(sources[field]);
            casts.add(new ElementCast(source, to.child(field), lenient, memory));
        }
    }

    /** Cuts text into its outermost parts, and casts those from text in turn. */
    static RowCast fromText(DataType to, boolean lenient, MemoryReservation memory) {
        List<Field> texts = to.children().stream()
                .map(child -> new Field(child.name(), DataType.VARCHAR))
                .toList();
        var parts = new DataType(to.kind(), 0, 0, texts);
        var cast = new NestedCast(parts, to, lenient, memory);
        return new RowCast() {
            @Override
            public boolean convert(FlatVector source, int row, FlatVector result) {
                Scalar value = NestedParser.parse(Kernels.textAt(source, row), parts);
                cast.reason = null;
                return value != null && cast.convert(value.bytes(), 0, value.bytes().length, (BytesVector) result, row);
            }

            @Override
            public @Nullable String reason() {
                return cast.reason;
            }
        };
    }

    @Override
    public boolean convert(FlatVector source, int row, FlatVector result) {
        var values = (BytesVector) source;
        return convert(values.data(), values.starts()[row], values.lengths()[row], (BytesVector) result, row);
    }

    @Override
    public @Nullable String reason() {
        return reason;
    }

    private boolean convert(byte[] data, int start, int length, BytesVector result, int row) {
        writer.clear();
        reason = null;
        if (sources.length == 0) {
            for (elements.open(data, start, length); elements.next(); ) {
                if (!copy(casts.getFirst())) {
                    return false;
                }
            }
        }
        for (int field = 0; field < sources.length; field++) {
            if (sources[field] < 0) {
                writer.addNull();
            } else if (!elements.open(data, start, length).advance(sources[field] + 1) || !copy(casts.get(field))) {
                return false;
            }
        }
        if (isMap && !MapKeys.areUnique(writer.data(), writer.length())) {
            reason = "the keys of a map must be unique";
            return false;
        }
        writer.finish(result, row);
        return true;
    }

    private boolean copy(ElementCast element) {
        boolean converts = element.copy(elements, writer);
        reason = converts || element.cast == null ? null : element.cast.reason();
        return converts;
    }

    /** Takes one element through the ordinary cast, by way of two vectors of one position. */
    private static final class ElementCast {
        private final DataType to;
        private final boolean lenient;
        private final @Nullable RowCast cast;
        private final FlatVector source;
        private final FlatVector result;

        ElementCast(DataType from, DataType to, boolean lenient, MemoryReservation memory) {
            this.to = to;
            this.lenient = lenient;
            cast = NestedTypes.keepsElement(from, to) ? null : new CastFunction(lenient).rowCast(from, to, memory);
            source = FlatVector.allocate(from, 1, memory);
            result = FlatVector.allocate(to, 1, memory);
        }

        boolean copy(NestedReader element, NestedWriter writer) {
            if (cast == null || element.isNull()) {
                writer.add(element);
                return true;
            }
            source.reset();
            result.reset();
            source.set(0, element);
            if (cast.convert(source, 0, result)) {
                writer.addAt(result, 0, to);
                return true;
            }
            writer.addNull();
            return lenient;
        }
    }
}

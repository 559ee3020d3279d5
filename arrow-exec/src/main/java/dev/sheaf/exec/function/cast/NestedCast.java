package dev.sheaf.exec.function.cast;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.ElementBatches;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.ListVector;
import dev.sheaf.exec.vector.MapKeys;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Casts a list, a struct or a map, by running the ordinary casts over its child vectors. TRY_CAST makes NULL only the
 * parts that fail.
 */
abstract class NestedCast implements RowCast {
    private final Selection oneRow = new Selection().setCount(1);

    @Nullable
    String reason;

    static NestedCast of(DataType from, DataType to, CastFunction function, MemoryReservation memory) {
        return to.kind() == TypeKind.STRUCT
                ? new Structs(from, to, function, memory)
                : new Lists(from, to, function, memory);
    }

    /** Cuts text into its outermost parts, and casts those from text in turn. */
    static RowCast fromText(DataType to, CastFunction function, MemoryReservation memory) {
        List<Field> texts = to.children().stream()
                .map(child -> new Field(child.name(), DataType.VARCHAR))
                .toList();
        var type = new DataType(to.kind(), 0, 0, texts);
        NestedCast cast = of(type, to, function, memory);
        FlatVector parts = FlatVector.allocate(type, 0, memory);
        return new RowCast() {
            @Override
            public boolean convert(FlatVector source, int row, FlatVector result) {
                Scalar value = NestedParser.parse(Kernels.textAt(source, row), type);
                cast.reason = null;
                if (value == null) {
                    return false;
                }
                parts.reset();
                parts.ensureCapacity(row + 1L);
                parts.set(row, value);
                return cast.convert(parts, row, result);
            }

            @Override
            public @Nullable String reason() {
                return cast.reason;
            }
        };
    }

    @Override
    public final boolean convert(FlatVector source, int row, FlatVector result) {
        reason = null;
        result.forget(row);
        oneRow.rows()[0] = row;
        return convertAll(source, oneRow, result);
    }

    @Override
    public final @Nullable String reason() {
        return reason;
    }

    /** The cast of one child vector. */
    final class PartCast {
        private final @Nullable RowCast cast;
        private final boolean lenient;
        private final Selection present = new Selection();

        PartCast(DataType from, DataType to, CastFunction function, MemoryReservation memory) {
            this.lenient = function.lenient();
            cast = function.keepsBits(from, to) ? null : function.rowCast(from, to, memory);
        }

        boolean convert(FlatVector source, Selection rows, FlatVector result) {
            if (cast == null) {
                result.assign(source, rows);
                return true;
            }
            Selection values = present.withoutNulls(rows, source);
            for (int i = 0; values.count() < rows.count() && i < rows.count(); i++) {
                if (source.isNull(rows.rows()[i])) {
                    result.setNull(rows.rows()[i]);
                }
            }
            // A batch's conversion may write to the positions between its rows, where earlier rows have their values.
            if (values.isEmpty() || (values.count() > 1 && cast.convertAll(source, values, result))) {
                return true;
            }
            for (int i = 0; i < values.count(); i++) {
                if (!cast.convert(source, values.rows()[i], result)) {
                    if (!lenient) {
                        reason = cast.reason();
                        return false;
                    }
                    result.setNull(values.rows()[i]);
                }
            }
            return true;
        }
    }

    private static final class Structs extends NestedCast {
        /** Where each field comes from. */
        private final int[] sources;

        private final List<PartCast> casts = new ArrayList<>();

        Structs(DataType from, DataType to, CastFunction function, MemoryReservation memory) {
            sources = NestedTypes.sources(from, to);
            for (int field = 0; field < sources.length; field++) {
                DataType source = sources[field] < 0 ? to.child(field) : from.child(sources[field]);
                casts.add(new PartCast(source, to.child(field), function, memory));
            }
        }

        @Override
        public boolean convertAll(FlatVector source, Selection rows, FlatVector result) {
            for (int field = 0; field < sources.length; field++) {
                FlatVector target = ((StructVector) result).field(field);
                if (sources[field] < 0) {
                    for (int i = 0; i < rows.count(); i++) {
                        target.setNull(rows.rows()[i]);
                    }
                } else if (!casts.get(field).convert(((StructVector) source).field(sources[field]), rows, target)) {
                    return false;
                }
            }
            return true;
        }
    }

    private static final class Lists extends NestedCast {
        private final PartCast cast;
        private final ElementBatches batches;
        private final FlatVector elements;
        private final FlatVector converted;
        private final @Nullable MapKeys keys;

        Lists(DataType from, DataType to, CastFunction function, MemoryReservation memory) {
            boolean isMap = to.kind() == TypeKind.MAP;
            // A map's key may not become NULL, so a map fails as a whole.
            cast = new PartCast(
                    from.element(),
                    to.element(),
                    new CastFunction(function.lenient() && !isMap, function.zone()),
                    memory);
            batches = new ElementBatches(memory);
            elements = FlatVector.allocate(from.element(), 0, memory);
            converted = FlatVector.allocate(to.element(), 0, memory);
            keys = isMap ? new MapKeys(to, memory) : null;
        }

        @Override
        public boolean convertAll(FlatVector source, Selection rows, FlatVector result) {
            var lists = (ListVector) result;
            int next = lists.allocateLike((ListVector) source, rows);
            for (batches.open(source, rows); batches.next(); next += batches.count()) {
                Selection all = batches.selection();
                elements.ensureCapacity(all.count());
                converted.ensureCapacity(all.count());
                converted.reset();
                if (!cast.convert(elements.flatten(batches.elements(), all), all, converted)) {
                    return false;
                }
                lists.elements().append(converted, all, next);
            }
            for (int i = 0; keys != null && i < rows.count(); i++) {
                if (!keys.areUnique(lists, rows.rows()[i])) {
                    reason = "the keys of a map must be unique";
                    return false;
                }
            }
            return true;
        }
    }
}

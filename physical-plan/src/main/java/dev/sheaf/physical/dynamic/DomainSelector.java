package dev.sheaf.physical.dynamic;

import dev.sheaf.exec.eval.RowFilter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.text.Utf8;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FixedVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.ValueOrder;
import dev.sheaf.exec.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Selects the rows whose value a {@link Domain} wants. It belongs to one worker. */
public final class DomainSelector {
    private final DataType type;
    private final MemoryReservation memory;
    private final FlatVector limit;
    private final Selection kept = new Selection();
    private final Selection notNull = new Selection();
    private final Selection rejected = new Selection();
    private @Nullable KeySet knownKeys;
    private @Nullable RowFilter keyFilter;

    public DomainSelector(DataType type, MemoryReservation memory) {
        this.type = type;
        this.memory = memory;
        this.limit = FlatVector.allocate(type, 1, memory);
    }

    /** The result is valid until the next call. */
    public Selection select(Domain domain, Vector values, Selection rows) {
        KeySet keys = domain.keys();
        if (keys == null || !(values instanceof DictionaryVector)) {
            return selectRows(domain, values, rows);
        }
        if (keyFilter == null || !keys.equals(knownKeys)) {
            knownKeys = keys;
            keyFilter =
                    RowFilter.perDictionaryEntry((columns, entries) -> selectRows(domain, columns[0], entries), memory);
        }
        return keyFilter.select(new Vector[] {values}, rows);
    }

    private Selection selectRows(Domain domain, Vector values, Selection rows) {
        if (domain.keys() != null && !domain.nulls() && values.base() instanceof FixedVector) {
            // Whatever number lies under a NULL can be looked up, and fewer rows are then left to check.
            return notNull.withoutNulls(selectValues(domain, values, rows), values);
        }
        Selection present = notNull.withoutNulls(rows, values);
        Selection wanted = selectValues(domain, values, present);
        if (!domain.nulls() || present.count() == rows.count()) {
            return wanted;
        }
        return kept.setDifference(rows, rejected.setDifference(present, wanted));
    }

    private Selection selectValues(Domain domain, Vector values, Selection rows) {
        if (!domain.values()) {
            return kept.setCount(0);
        }
        if (domain.keys() != null) {
            domain.keys().select(values, rows, kept);
            return kept;
        }
        return within(domain.high(), -1, values, within(domain.low(), 1, values, rows));
    }

    /** Keeps the rows above the bound if {@code side} is 1, and below it if -1. */
    private Selection within(Domain.@Nullable Bound bound, int side, Vector values, Selection rows) {
        if (bound == null) {
            return rows;
        }
        if (values.base() instanceof FixedVector fixed
                && type.comparesAsInteger()
                && !fixed.isWide()
                && bound.value().isNarrow()) {
            // Complementing both sides turns "below" into "above".
            long flip = side >> 1;
            return above(fixed.values(), values.ids(), flip, bound.value().low() ^ flip, bound.inclusive(), rows);
        }
        limit.reset();
        limit.set(0, bound.value());
        Selection close =
                values.base() instanceof BytesVector texts ? notBehindByPrefix(texts, values.ids(), side, rows) : rows;
        int count = 0;
        for (int i = 0; i < close.count(); i++) {
            int row = close.rows()[i];
            int order = side * Integer.signum(ValueOrder.compare(type, values.base(), values.ids()[row], limit, 0));
            kept.rows()[count] = row;
            count += order > 0 || (order == 0 && bound.inclusive()) ? 1 : 0;
        }
        return kept.setCount(count);
    }

    /** Drops the strings whose first eight bytes already put them on the wrong side of the {@link #limit}. */
    private Selection notBehindByPrefix(BytesVector texts, int[] ids, int side, Selection selection) {
        // Compares as unsigned, and the other way round for an upper bound.
        long flip = (side >> 1) ^ Long.MIN_VALUE;
        long bound = prefix((BytesVector) limit, 0) ^ flip;
        int[] rows = selection.rows();
        int[] out = kept.rows();
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            out[count] = row;
            count += (prefix(texts, ids[row]) ^ flip) >= bound ? 1 : 0;
        }
        return kept.setCount(count);
    }

    private static long prefix(BytesVector texts, int position) {
        int start = texts.starts()[position];
        return Long.reverseBytes(Utf8.firstWord(texts.data(), start, start + texts.lengths()[position]));
    }

    private Selection above(long[] values, int[] ids, long flip, long bound, boolean inclusive, Selection selection) {
        int[] rows = selection.rows();
        int[] out = kept.rows();
        int count = 0;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            long value = values[ids[row]] ^ flip;
            if (value > bound || (inclusive && value == bound)) {
                out[count++] = row;
            }
        }
        return kept.setCount(count);
    }
}

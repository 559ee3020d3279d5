package dev.sheaf.exec.vector;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.NestedReader;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lists as views, like Arrow's ListView: position {@code p} is {@code lengths()[p]} positions of {@link #elements} from
 * {@code starts()[p]}. A map is a list of (key, value) structs, none of which is NULL.
 *
 * <p>Views may overlap and come in any order. The elements are either the vector's own, which {@link #allocate} appends
 * to, or {@linkplain #borrow borrowed}; one filling never mixes the two. The list {@code [x, NULL]} is written so:
 *
 * <pre>
 * lists.allocate(row, 0);
 * lists.add(row, values, x);
 * lists.addNull(row);
 * </pre>
 */
public final class ListVector extends NestedVector {
    private final FlatVector owned;
    private FlatVector elements;
    private int[] starts;
    private int[] lengths;
    private int used;
    private int longestOwned;
    private @Nullable TextQuota quota;

    /** It takes over {@code elements}, which is empty. */
    public ListVector(FlatVector elements, int capacity, MemoryReservation memory) {
        super(memory);
        this.owned = elements;
        this.elements = elements;
        starts = memory.ints(capacity);
        lengths = memory.ints(capacity);
    }

    /** It may be longer than a batch. */
    public FlatVector elements() {
        return elements;
    }

    public int[] starts() {
        return starts;
    }

    public int[] lengths() {
        return lengths;
    }

    /** One past the list's last element. */
    public int end(int position) {
        return starts[position] + lengths[position];
    }

    /** How many elements of its own are in use. */
    public int usedElements() {
        return used;
    }

    /** Makes the views point into {@code others}. The caller then writes the starts and lengths. */
    public void borrow(FlatVector others) {
        elements = others;
    }

    /** Gives {@code position} room for {@code length} elements, and returns where in {@link #elements} to write them. */
    public int allocate(int position, int length) {
        starts[position] = used;
        lengths[position] = 0;
        return extend(position, length);
    }

    /** Gives each row room for as many elements as it has in {@code others}, end to end, and returns where they start. */
    public int allocateLike(ListVector others, Selection selection) {
        int first = used;
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            allocate(rows[i], others.lengths[rows[i]]);
        }
        return first;
    }

    /** Makes room for {@code count} elements, and returns where. The caller then writes the starts and lengths. */
    public int allocateStretch(int count) {
        reserveElements(count);
        used += count;
        longestOwned = used;
        return used - count;
    }

    /** Lengthens the list that was allocated last, and returns where to write the new elements. */
    public int extend(int position, int count) {
        reserveElements(count);
        lengths[position] += count;
        longestOwned = Math.max(longestOwned, lengths[position]);
        used += count;
        return used - count;
    }

    /** Adds position {@code at} of {@code source} to the list that was allocated last. */
    public void add(int position, FlatVector source, int at) {
        owned.copy(extend(position, 1), source, at);
    }

    /** The same for {@code count} positions from {@code first}. */
    public void addAll(int position, FlatVector source, int first, int count) {
        owned.copyRun(source, first, count, extend(position, count));
    }

    /** Adds a string to the list that was allocated last. */
    public void addBytes(int position, byte[] source, int offset, int length) {
        owned.set(extend(position, 1), source, offset, length);
    }

    public void addNull(int position) {
        owned.setAbsent(extend(position, 1));
    }

    private void reserveElements(long count) {
        if (used + count > owned.capacity()) {
            if (quota != null) {
                quota.check((used + count) * BYTES_PER_PART);
            }
            owned.ensureCapacity(used + count);
        }
    }

    @Override
    public void limitTo(TextQuota textQuota) {
        quota = textQuota;
        owned.limitTo(textQuota);
    }

    @Override
    public long textBytes(int first, int count) {
        long bytes = 0;
        for (int position = first; position < first + count; position++) {
            if (!isNull(position)) {
                bytes += (long) lengths[position] * BYTES_PER_PART
                        + elements.textBytes(starts[position], lengths[position]);
            }
        }
        return bytes;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public int lengthBound() {
        if (elements != owned) {
            return Integer.MAX_VALUE;
        }
        long bound = longestOwned * ((long) BYTES_PER_PART + owned.lengthBound());
        return (int) Math.min(bound, Integer.MAX_VALUE);
    }

    @Override
    public long usedBytes() {
        return (long) used * BYTES_PER_PART + owned.usedBytes();
    }

    @Override
    public void reset() {
        super.reset();
        owned.reset();
        elements = owned;
        used = 0;
        longestOwned = 0;
    }

    @Override
    public int capacity() {
        return starts.length;
    }

    @Override
    public ListVector newEmpty(MemoryReservation owner) {
        var empty = new ListVector(owned.newEmpty(owner), 0, owner);
        empty.quota = quota;
        return empty;
    }

    @Override
    void growValues(long positions) {
        starts = memory.grow(starts, positions);
        lengths = memory.grow(lengths, positions);
    }

    @Override
    void setParts(int position, NestedReader unread) {
        for (int at = allocate(position, unread.remaining()); unread.next(); at++) {
            owned.set(at, unread);
        }
    }

    @Override
    void borrowValues(Vector source, Selection selection) {
        var base = (ListVector) source.base();
        int[] ids = source.ids();
        int[] rows = selection.rows();
        elements = base.elements;
        for (int i = 0; i < selection.count(); i++) {
            int row = rows[i];
            starts[row] = base.starts[ids[row]];
            lengths[row] = base.lengths[ids[row]];
        }
    }

    @Override
    void copyValue(int position, FlatVector source, int at) {
        var lists = (ListVector) source;
        owned.copyRun(lists.elements, lists.starts[at], lists.lengths[at], allocate(position, lists.lengths[at]));
    }

    @Override
    void copyValues(Vector source, int[] from, int[] to, int offset, int count) {
        int[] ids = source.ids();
        copyLists((ListVector) source.base(), count, i -> ids[from[i]], i -> offset + to[i]);
    }

    @Override
    void copyRange(FlatVector source, int first, int count, int offset) {
        copyLists((ListVector) source, count, i -> first + i, i -> offset + i);
    }

    /** Lists that lie end to end are copied as one. */
    private void copyLists(ListVector source, int count, IntUnaryOperator from, IntUnaryOperator to) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            int at = from.applyAsInt(i);
            total += source.isNull(at) ? 0 : source.lengths[at];
        }
        reserveElements(total);
        int runStart = 0;
        int runLength = 0;
        for (int i = 0; i < count; i++) {
            int at = from.applyAsInt(i);
            int length = source.isNull(at) ? 0 : source.lengths[at];
            if (length > 0 && source.starts[at] != runStart + runLength) {
                owned.copyRun(source.elements, runStart, runLength, used - runLength);
                runStart = source.starts[at];
                runLength = 0;
            }
            allocate(to.applyAsInt(i), length);
            runLength += length;
        }
        owned.copyRun(source.elements, runStart, runLength, used - runLength);
    }
}

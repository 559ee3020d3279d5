package dev.sheaf.database.function;

import dev.sheaf.database.mapping.SqlValues;
import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.exec.function.Accumulator;
import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.extension.Aggregator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One state object for each group that has had a value. */
final class UserAccumulator implements Accumulator {
    /** A reference and a small object. What a state really holds is the application's memory, and cannot be known. */
    private static final long BYTES_PER_GROUP = 48;

    private final String culprit;
    private final Aggregator<Object, Object, @Nullable Object> code;
    private final Function<List<Object>, Object> input;
    private final boolean skipsNulls;
    private final ArgumentReader reader;
    private final DataType resultType;
    private final MemoryReservation memory;
    private final Selection present = new Selection();
    private final int[] groupZero;
    private final List<@Nullable Object> states = new ArrayList<>();

    @SuppressWarnings("unchecked") // The aggregator gets values of its declared classes, and its own states.
    UserAccumulator(UserAggregate function, CallSite call, MemoryReservation memory) {
        this.culprit = "The aggregate " + function.name();
        this.code =
                (Aggregator<Object, Object, @Nullable Object>) function.fold().code();
        this.input = function.fold().input();
        this.skipsNulls = function.declaration().isStrict();
        this.reader = new ArgumentReader(function.declaration(), call);
        this.resultType = call.result();
        this.memory = memory;
        this.groupZero = memory.ints(Batch.CAPACITY);
    }

    @Override
    public void ensureGroups(int count) {
        if (count > states.size()) {
            memory.reserve((count - states.size()) * BYTES_PER_GROUP);
            states.addAll(Collections.nCopies(count - states.size(), null));
        }
    }

    @Override
    public void add(int[] groups, Vector[] arguments, Selection all) {
        Selection rows = skipsNulls ? withoutNulls(arguments, all) : all;
        UserCode.run(culprit, () -> {
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                Object state = states.get(groups[row]);
                keep(
                        groups[row],
                        code.add(state == null ? code.empty() : state, input.apply(reader.read(arguments, row))));
            }
        });
    }

    private Selection withoutNulls(Vector[] columns, Selection all) {
        Selection rows = all;
        for (Vector column : columns) {
            rows = present.withoutNulls(rows, column);
        }
        return rows;
    }

    private void keep(int group, Object state) {
        states.set(group, Objects.requireNonNull(state, "A state cannot be null"));
    }

    @Override
    public void addUngrouped(Vector[] arguments, Selection rows) {
        add(groupZero, arguments, rows);
    }

    @Override
    public void merge(int[] groups, Vector[] encoded, Selection all) {
        Selection rows = withoutNulls(encoded, all);
        UserCode.run(culprit, () -> {
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                Object other = code.decode(encoded[0].get(row, DataType.BLOB).bytes());
                Object state = states.get(groups[row]);
                keep(groups[row], state == null ? other : code.merge(state, other));
            }
        });
    }

    @Override
    public void writeStates(int[] groups, int count, FlatVector[] encoded) {
        UserCode.run(culprit, () -> {
            for (int i = 0; i < count; i++) {
                Object state = states.get(groups[i]);
                encoded[0].set(
                        i,
                        state == null
                                ? Scalar.nullOf(DataType.BLOB)
                                : Scalar.ofBytes(DataType.BLOB, code.encode(state)));
            }
        });
    }

    @Override
    public void writeResults(int[] groups, int count, FlatVector results) {
        UserCode.run(culprit, () -> {
            for (int i = 0; i < count; i++) {
                Object state = states.get(groups[i]);
                results.set(i, SqlValues.of(state == null ? null : code.finish(state), resultType));
            }
        });
    }
}

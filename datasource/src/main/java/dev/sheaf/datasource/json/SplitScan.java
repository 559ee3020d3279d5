package dev.sheaf.datasource.json;

import dev.sheaf.datasource.text.BadRow;
import dev.sheaf.datasource.text.TextChunk;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.physical.scan.LazyBatch;
import dev.sheaf.physical.scan.ScanOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;

/**
 * Turns one split into batches, with only the wanted keys. A value that does not fit its column is an error only when the
 * scan asks for it, so it fails no query whose filter drops its row.
 */
final class SplitScan implements LazyBatch {
    private final JsonFile file;
    private final TimeZone zone;
    private final JsonColumns columns;
    private final boolean skipsMisfits;
    private final LongAdder skipped;

    /** The columns that are decoded, whole or in part, in order. The members below have an entry for each. */
    private final int[] fields;

    private final MemberDecoder members;
    private final Map<Integer, FlatVector> vectors = new HashMap<>();

    /** The values of this batch that did not fit, by row. */
    private final List<Map<Integer, BadRow>> misfits = new ArrayList<>();

    private int size;

    SplitScan(JsonTable table, JsonFile file, BitSet wanted, LongAdder skipped, MemoryReservation memory) {
        this.file = file;
        zone = table.options().text().zone();
        this.skipped = skipped;
        columns = table.columns();
        skipsMisfits = table.options().ignoreErrors();
        // Which rows are skipped must not depend on the columns that a query reads.
        boolean readsAll = skipsMisfits && !table.options().columns().isEmpty();
        var decoded = (BitSet) wanted.clone();
        decoded.set(0, readsAll ? columns.fields().size() : 0);
        List<Member> read = Member.of(table, decoded);
        fields = read.stream().mapToInt(Member::field).toArray();
        members = new MemberDecoder(read, Batch.CAPACITY, memory);
        members.collectVectors(vectors);
        Arrays.stream(fields).forEach(_ -> misfits.add(new HashMap<>()));
    }

    /** The keys to cut rows down to, or null if that gains little. Rows that may not fit stay whole, because an error must name their line. */
    @Nullable
    List<String> fewKeys() {
        boolean wantsFew =
                fields.length <= Math.min(KeyFilter.MAX_KEYS, columns.fields().size() / 2);
        if (!wantsFew || !columns.areKeys() || !columns.holdAllRows()) {
            return null;
        }
        return Arrays.stream(fields)
                .mapToObj(field -> columns.sources().get(field).name())
                .toList();
    }

    void emit(TextChunk chunk, ScanOutput output) {
        List<String> keys = fewKeys();
        if (keys == null) {
            emit(chunk, file.layout(), output);
        } else {
            emit(KeyFilter.apply(keys, chunk), JsonLayout.SERIES, output);
        }
    }

    void emit(TextChunk chunk, JsonLayout layout, ScanOutput output) {
        try (var rows = new JsonRows(chunk, layout, zone)) {
            boolean hasMore = true;
            while (hasMore) {
                hasMore = fill(rows);
                hasMore &= size == 0 || output.emit(this);
            }
        } catch (JacksonException e) {
            throw file.text().file().error(ErrorKind.FILE, "the file changed while the query was running", e);
        }
    }

    /** Returns false at the end of the rows. */
    private boolean fill(JsonRows rows) {
        members.reset();
        misfits.forEach(Map::clear);
        size = 0;
        while (size < Batch.CAPACITY && rows.next()) {
            if (readRow(rows) || !skipsMisfits) {
                size++;
            } else {
                members.forget(size);
                misfits.forEach(Map::clear);
                skipped.increment();
            }
        }
        return size == Batch.CAPACITY;
    }

    /** Returns whether all of it fitted. */
    private boolean readRow(JsonRows rows) {
        JsonToken token = rows.parser().currentToken();
        boolean fits = true;
        if (!columns.areKeys() && fields.length > 0) {
            fits = readValue(rows, 0);
        } else if (columns.areKeys() && token == JsonToken.START_OBJECT) {
            for (int member = members.next(rows); member >= 0; member = members.next(rows)) {
                fits &= readValue(rows, member);
            }
        } else {
            if (columns.areKeys() && token != JsonToken.VALUE_NULL) {
                fits = false;
                BadRow fault = rows.fault("the row is no object, so it has no keys");
                misfits.forEach(misfit -> misfit.put(size, fault));
            }
            rows.skipValue();
        }
        members.finish(size);
        return fits;
    }

    private boolean readValue(JsonRows rows, int member) {
        try {
            members.read(rows, member, size);
            return true;
        } catch (BadRow misfit) {
            String column = columns.fields().get(fields[member]).name();
            misfits.get(member)
                    .put(size, new BadRow(misfit.offset(), "in the column \"" + column + "\", " + misfit.reason()));
            rows.abandonValue(columns.areKeys());
            return false;
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Vector decode(int field, Selection rows) {
        int member = Arrays.binarySearch(fields, field);
        Map<Integer, BadRow> faults = member < 0 ? Map.of() : misfits.get(member);
        for (int i = 0; !faults.isEmpty() && i < rows.count(); i++) {
            BadRow fault = faults.get(rows.rows()[i]);
            if (fault != null) {
                String advice = ". To skip such rows, give ignore_errors = true";
                throw file.text().error(ErrorKind.DATA, new BadRow(fault.offset(), fault.reason() + advice));
            }
        }
        return Objects.requireNonNull(vectors.get(field));
    }
}

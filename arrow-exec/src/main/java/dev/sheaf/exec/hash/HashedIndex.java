package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** An index for any keys: one {@link KeyTable} for each hash partition, and the head of each of its keys. */
final class HashedIndex extends JoinIndex {
    private final List<Key> keys;
    private final List<DataType> types;
    private final MemoryReservation memory;
    private final KeyTable[] tables;
    /** For each part, the head of each key at its id plus one, after an {@link #END} for keys that are absent. */
    private final int[][] heads;

    HashedIndex(List<Key> keys, int rows, int parts, MemoryReservation memory) {
        super(memory.ints(rows));
        this.keys = keys;
        this.types = keys.stream().map(Key::type).toList();
        this.memory = memory;
        this.tables = new KeyTable[parts];
        this.heads = new int[parts][];
        Arrays.setAll(heads, _ -> new int[] {END});
        Arrays.setAll(tables, _ -> new KeyTable(types, memory));
    }

    @Override
    public long bytesToFill() {
        long keyBytes = keys.stream()
                .mapToLong(key -> (long) next.length * Long.BYTES
                        + (key.column() instanceof BytesVector strings
                                ? strings.data().length
                                : key.column().usedBytes()))
                .sum();
        return (long) next.length * BYTES_PER_ROW + 2 * keyBytes;
    }

    @Override
    public int parts() {
        return tables.length;
    }

    /** Goes backwards, which leaves each chain in row order. */
    @Override
    public void fill(int part) {
        var probe = new Probe();
        var positions = new int[Batch.CAPACITY];
        var ids = new int[Batch.CAPACITY];
        Vector[] columns = keys.stream()
                .map(key -> DictionaryVector.view(key.column(), positions))
                .toArray(Vector[]::new);
        tables[part].makeRoom(next.length / tables.length + 1);
        for (int end = next.length; end > 0; end -= Batch.CAPACITY) {
            Checkpoint.pass();
            int last = end - 1;
            Arrays.setAll(positions, i -> last - i);
            Selection matchable = probe.hash(columns, Selection.first(Math.min(end, Batch.CAPACITY)));
            Selection rows = probe.rowsOf(part, matchable);
            int known = tables[part].keys().size();
            tables[part].findOrAdd(columns, rows, ids, probe.scratch);
            heads[part] = memory.grow(heads[part], tables[part].keys().size() + 1L);
            Arrays.fill(heads[part], known + 1, tables[part].keys().size() + 1, END);
            link(heads[part], ids, positions, rows);
        }
    }

    private void link(int[] partHeads, int[] ids, int[] positions, Selection rows) {
        int allSuccessors = END;
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            next[positions[row]] = partHeads[ids[row] + 1];
            allSuccessors &= partHeads[ids[row] + 1];
            partHeads[ids[row] + 1] = positions[row];
        }
        if (allSuccessors != END) {
            hasDuplicates = true;
        }
    }

    @Override
    public Lookup newLookup() {
        return new Probe();
    }

    private final class Probe implements Lookup {
        private final KeyTable.Scratch scratch = new KeyTable.Scratch();
        private final int[] partitions = new int[Batch.CAPACITY];
        private final Selection notNull = new Selection();
        private final Selection inPart = new Selection();

        @Override
        public void find(Vector[] columns, Selection all, int[] found, Selection hits) {
            Selection matchable = hash(columns, all);
            for (int part = 0; part < tables.length; part++) {
                Selection rows = rowsOf(part, matchable);
                tables[part].find(columns, rows, found, scratch);
                int[] headOfId = heads[part];
                for (int i = 0; i < rows.count(); i++) {
                    int row = rows.rows()[i];
                    found[row] = headOfId[found[row] + 1];
                }
            }
            int count = 0;
            for (int i = 0; i < matchable.count(); i++) {
                int row = matchable.rows()[i];
                hits.rows()[count] = row;
                count += ~found[row] >>> 31;
            }
            hits.setCount(count);
        }

        /** Hashes and returns the rows that have no NULL in a key whose NULLs never match. */
        Selection hash(Vector[] columns, Selection all) {
            Selection rows = all;
            for (int i = 0; i < columns.length; i++) {
                rows = keys.get(i).nullsMatch() ? rows : notNull.withoutNulls(rows, columns[i]);
            }
            KeyHasher.hash(columns, types, rows, scratch.hashes);
            for (int row = 0; tables.length > 1 && row < rows.end(); row++) {
                partitions[row] = KeyHasher.partition(scratch.hashes[row], tables.length);
            }
            return rows;
        }

        Selection rowsOf(int part, Selection rows) {
            if (tables.length == 1) {
                return rows;
            }
            int count = 0;
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                inPart.rows()[count] = row;
                count += ((partitions[row] ^ part) - 1) >>> 31;
            }
            return inPart.setCount(count);
        }
    }
}

package dev.sheaf.exec.hash;

import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Splits a batch's rows by the hash of their keys, as {@link GroupTable#partition} splits groups. One thread uses it. */
public final class HashRouter {
    private final List<DataType> types;
    private final KeyTable.Scratch scratch = new KeyTable.Scratch();
    private final int[][] members;
    private final int[] counts;
    private final Selection[] shares;
    private Vector[] keys = {};

    public HashRouter(List<DataType> types, int partitions, MemoryReservation memory) {
        memory.reserve((long) partitions * Batch.CAPACITY * Integer.BYTES);
        this.types = types;
        this.shares = Stream.generate(Selection::new).limit(partitions).toArray(Selection[]::new);
        this.members = Stream.of(shares).map(Selection::rows).toArray(int[][]::new);
        this.counts = new int[partitions];
    }

    public void route(Vector[] columns, Selection selection) {
        keys = columns;
        int[] hashes = scratch.hashes;
        KeyHasher.hash(columns, types, selection, hashes);
        Arrays.fill(counts, 0);
        int[] rows = selection.rows();
        for (int i = 0; i < selection.count(); i++) {
            int partition = KeyHasher.partition(hashes[rows[i]], counts.length);
            members[partition][counts[partition]++] = rows[i];
        }
    }

    public Selection rowsOf(int partition) {
        return shares[partition].setCount(counts[partition]);
    }

    /** As {@link GroupTable#findOrAdd} of one partition's rows, once, and without hashing them again. */
    public void findOrAdd(int partition, GroupTable table, int[] groups) {
        table.hashed().table().findOrAdd(keys, rowsOf(partition), groups, scratch);
    }
}

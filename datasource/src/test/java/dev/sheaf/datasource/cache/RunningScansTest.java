package dev.sheaf.datasource.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.datasource.cache.RunningScans.Route;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunningScansTest {
    private static final int PARTS = 20;

    private final RunningScans scans = new RunningScans();

    private Route start(int field, boolean isOrderFree) {
        var fields = new BitSet();
        fields.set(field);
        return scans.start("table", fields, IntStream.range(0, PARTS).toArray(), isOrderFree);
    }

    private Route decodingAt(int part) {
        Route route = start(0, false);
        route.noteMiss(route.part(part), false);
        return route;
    }

    private static List<Integer> parts(Route route) {
        return IntStream.range(0, PARTS).mapToObj(route::part).toList();
    }

    @Test
    void aLateScanStartsWhereTheRunningOneIsAndWrapsAround() {
        decodingAt(11);
        assertThat(parts(start(0, true))).startsWith(12, 13).endsWith(10, 11).doesNotHaveDuplicates();
    }

    @Test
    void aScanKeepsItsOrderIfItMustOrWouldGainNothing() {
        Route leader = decodingAt(11);
        assertThat(parts(start(0, false))).isSorted();
        assertThat(parts(start(1, true))).isSorted();
        leader.leave(11, false);
        assertThat(parts(start(0, true))).isSorted();
    }

    @Test
    void aPartThatAnotherScanIsEncodingIsPutOffUntilItIsDone() {
        Route first = start(0, true);
        Route second = start(0, true);
        first.noteMiss(first.part(0), true);
        assertThat(second.part(0)).isEqualTo(1);
        first.leave(0, true);
        assertThat(parts(second)).startsWith(1, 0, 2).doesNotHaveDuplicates();
    }

    @Test
    void aChunkIsAwaitedByTheScansThatHaveYetToReadIt() {
        Route other = decodingAt(2);
        Route own = start(0, false);
        assertThat(own.isAwaited(1, 0, false)).isFalse();
        assertThat(own.isAwaited(3, 1, false)).isFalse();
        assertThat(own.isAwaited(3, 0, true)).isTrue();
        assertThat(own.isAwaited(19, 0, true)).isFalse();
        assertThat(own.isAwaited(19, 0, false)).isTrue();
        other.close();
        assertThat(own.isAwaited(3, 0, false)).isFalse();
    }
}

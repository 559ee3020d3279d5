package dev.sheaf.datasource.cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Where the running scans of each table are, so that they can decode for one another. Thread-safe.
 *
 * <p>A scan that may take its parts in any order joins one that is decoding: it starts at that one's position, and wraps
 * around at the end. It also puts off a part that another is encoding, so that the two divide the work instead of doing
 * it twice side by side. A scan that is alone keeps its own order.
 */
final class RunningScans {
    /** How many of a scan's next parts count as near. */
    private static final int NEAR_PARTS = 8;

    private final Map<Object, List<Route>> byTable = new HashMap<>();

    /** The parts of one scan, in the order in which it takes them. */
    final class Route {
        private final Object table;
        private final List<Route> ofTable;
        private final BitSet fields;
        private final int[] order;
        private final boolean isOrderFree;
        private final BitSet ahead = new BitSet();
        private final BitSet encoding = new BitSet();

        /** The order is settled before this position. */
        private int taken;

        private boolean isDecoding;

        private Route(Object table, List<Route> ofTable, BitSet fields, int[] order, boolean isOrderFree) {
            this.table = table;
            this.ofTable = ofTable;
            this.fields = fields;
            this.order = order.clone();
            this.isOrderFree = isOrderFree;
            Arrays.stream(order).forEach(ahead::set);
        }

        private void join(Route leader) {
            int first = 0;
            while (first < order.length && order[first] != leader.order[leader.taken]) {
                first++;
            }
            int[] own = order.clone();
            for (int i = 0; i < own.length; i++) {
                order[i] = own[(first + i) % own.length];
            }
        }

        /** The same part whenever it is asked for the same morsel. */
        int part(int morsel) {
            synchronized (RunningScans.this) {
                for (; taken <= morsel; taken++) {
                    if (isOrderFree) {
                        bringForwardFreePart();
                    }
                    ahead.clear(order[taken]);
                }
                return order[morsel];
            }
        }

        private void bringForwardFreePart() {
            for (int next = taken; next < nearEnd(); next++) {
                int part = order[next];
                if (!anyOther(other -> other.encoding.get(part) && other.fields.intersects(fields))) {
                    System.arraycopy(order, taken, order, taken + 1, next - taken);
                    order[taken] = part;
                    return;
                }
            }
        }

        private int nearEnd() {
            return Math.min(order.length, taken + NEAR_PARTS);
        }

        /** Whether another scan has yet to read this chunk, and, if it must be {@code soon}, is near it. */
        boolean isAwaited(int part, int field, boolean soon) {
            synchronized (RunningScans.this) {
                return anyOther(
                        other -> other.fields.get(field) && other.ahead.get(part) && (!soon || other.isNear(part)));
            }
        }

        private boolean isNear(int part) {
            return Arrays.stream(order, taken, nearEnd()).anyMatch(next -> next == part);
        }

        private boolean anyOther(Predicate<Route> test) {
            return ofTable.size() > 1 && ofTable.stream().anyMatch(other -> other != this && test.test(other));
        }

        void noteMiss(int part, boolean encodes) {
            synchronized (RunningScans.this) {
                isDecoding = true;
                if (encodes) {
                    encoding.set(part);
                }
            }
        }

        void leave(int part, boolean hadMisses) {
            synchronized (RunningScans.this) {
                isDecoding = hadMisses;
                encoding.clear(part);
            }
        }

        void close() {
            synchronized (RunningScans.this) {
                if (ofTable.remove(this) && ofTable.isEmpty()) {
                    byTable.remove(table);
                }
            }
        }
    }

    /** Tables that are equal number their parts and fields alike. */
    synchronized Route start(Object table, BitSet fields, int[] order, boolean isOrderFree) {
        List<Route> ofTable = byTable.computeIfAbsent(table, _ -> new ArrayList<>());
        var route = new Route(table, ofTable, fields, order, isOrderFree);
        if (isOrderFree) {
            ofTable.reversed().stream()
                    .filter(other ->
                            other.isDecoding && other.taken < other.order.length && other.fields.intersects(fields))
                    .findFirst()
                    .ifPresent(route::join);
        }
        ofTable.add(route);
        return route;
    }
}

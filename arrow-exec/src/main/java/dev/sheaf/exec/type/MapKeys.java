package dev.sheaf.exec.type;

import java.nio.ByteBuffer;
import java.util.HashSet;

/** The check for those who convert a map's keys, which can make two of them equal. */
public final class MapKeys {
    private MapKeys() {}

    /** Whether the keys differ in the map that the first {@code length} bytes encode. */
    public static boolean areUnique(byte[] map, int length) {
        var seen = new HashSet<ByteBuffer>();
        var key = new NestedReader();
        for (NestedReader entries = new NestedReader().open(map, 0, length); entries.next(); ) {
            key.openChildren(entries).next();
            if (!seen.add(ByteBuffer.wrap(key.data(), key.start(), key.end() - key.start()))) {
                return false;
            }
        }
        return true;
    }
}

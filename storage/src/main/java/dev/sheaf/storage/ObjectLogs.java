package dev.sheaf.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@link TableLogs} for a store, in which each look costs a request. */
final class ObjectLogs {
    private record Place(Url table, TableLog log) {}

    private ObjectLogs() {}

    /** Fails if a log that {@code listed} shows governs one of {@code used}. */
    static void requireNoneAmong(Url bucket, List<ObjectStore.Entry> listed, List<ObjectStore.Entry> used)
            throws Refusal {
        var tables = new HashMap<String, TableLog>();
        for (TableLog log : TableLog.values()) {
            String folder = "/" + log.folder() + "/";
            for (ObjectStore.Entry object : listed) {
                int at = ("/" + object.key()).lastIndexOf(folder);
                if (at >= 0 && log.owns(object.key().substring(at + folder.length() - 1))) {
                    tables.putIfAbsent(object.key().substring(0, at), log);
                }
            }
        }
        for (Map.Entry<String, TableLog> table : tables.entrySet()) {
            var place = new Place(bucket.withKey(table.getKey()), table.getValue());
            if (used.stream().anyMatch(object -> governs(place, object.key()))) {
                throw refusal(place);
            }
        }
    }

    private static boolean governs(Place place, String key) {
        String log = place.log().folder();
        return key.startsWith(place.table().key())
                && !(Folders.isHidden(log, true) && key.startsWith(place.table().key() + log + "/"));
    }

    /**
     * Looks where the log of a table with files in {@code folder} would be: above its partitions, and above Iceberg's
     * {@code data}. A place that may not be listed is passed over.
     *
     * @param isListed whether the folder itself has been looked at
     */
    static void requireNoneAbove(RemoteStore store, Url folder, boolean isListed, AllowedPaths allowed)
            throws IOException {
        String table = folder.key().replaceFirst("(?<=^|/)([^/]*=[^/]*/)++$", "");
        var places = new ArrayList<Place>();
        if (!isListed || !table.equals(folder.key())) {
            List.of(TableLog.values()).forEach(log -> places.add(new Place(folder.withKey(table), log)));
        }
        if (("/" + table).endsWith("/data/")) {
            places.add(new Place(folder.withKey(table.replaceFirst("data/$", "")), TableLog.ICEBERG));
        }
        places.removeIf(place -> !allowed.contains(place.table()));
        int found = Background.forAll(places, place -> exists(store, place)).indexOf(true);
        if (found >= 0) {
            throw refusal(places.get(found));
        }
    }

    private static boolean exists(RemoteStore store, Place place) throws IOException {
        try {
            Url log = place.table().withKey(place.table().key() + place.log().folder() + "/");
            return store.names(log).stream().anyMatch(place.log()::owns);
        } catch (Refusal _) {
            return false;
        }
    }

    private static Refusal refusal(Place place) {
        return new Refusal(TableLogs.refusal(place.table().toString(), place.log()));
    }
}

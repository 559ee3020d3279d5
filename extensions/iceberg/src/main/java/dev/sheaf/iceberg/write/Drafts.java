package dev.sheaf.iceberg.write;

import dev.sheaf.exec.memory.Reclaimer;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The files that this process has written and not committed. Each has holders: its writer, and the versions of its table
 * that list it. A draft that loses the last one is deleted, once no statement can still be reading it. Locations that are
 * no drafts are passed over. Thread-safe.
 */
public final class Drafts {
    private final WriteOnceStorage storage;
    private final Reclaimer reclaimer;
    private final Map<String, Draft> drafts = new HashMap<>();

    private static final class Draft {
        final String location;
        final long birth;
        int holders = 1;

        Draft(String location, long birth) {
            this.location = location;
            this.birth = birth;
        }
    }

    public Drafts(WriteOnceStorage storage, Reclaimer reclaimer) {
        this.storage = storage;
        this.reclaimer = reclaimer;
    }

    public WriteOnceStorage storage() {
        return storage;
    }

    /** The caller holds it. */
    synchronized void add(String location) {
        drafts.put(location, new Draft(location, reclaimer.now()));
    }

    public synchronized void hold(Collection<String> locations) {
        for (String location : locations) {
            Draft draft = drafts.get(location);
            if (draft != null) {
                draft.holders++;
            }
        }
    }

    public void release(Collection<String> locations) {
        var unheld = new ArrayList<Draft>();
        synchronized (this) {
            for (String location : locations) {
                Draft draft = drafts.get(location);
                if (draft != null && --draft.holders == 0) {
                    drafts.remove(location);
                    unheld.add(draft);
                }
            }
        }
        unheld.forEach(draft -> reclaimer.retire(draft.birth, () -> delete(draft.location)));
    }

    /** They are, or may be, committed, and so are drafts no more. */
    public synchronized void keep(Collection<String> locations) {
        locations.forEach(drafts::remove);
    }

    private void delete(String location) {
        try {
            storage.delete(location);
        } catch (IOException _) {
            // Nothing lists it, so it is no worse than what a crash leaves.
        }
    }
}

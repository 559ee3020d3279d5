package dev.sheaf.storage;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryReservation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Partitioned output in a store. Every upload stays open until all have their bytes. Then they are completed, and last
 * the files that they replace are deleted. A new file never takes an old one's name, so up to that last step a failure
 * is undone by deleting the new ones.
 */
final class PendingObjects implements FolderOutput {
    private static final int MOST_IN_FLIGHT = 16;
    private static final long MOST_BYTES_IN_FLIGHT = 4 << 20;

    private final UUID statement = UUID.randomUUID();
    private final RemoteStore store;
    private final Url table;
    private final WriteMode mode;
    private final MemoryReservation memory;
    private final List<String> existing;
    private final Set<String> taken;
    private final List<PendingObject> files = new ArrayList<>();
    private final Deque<PendingObject> inFlight = new ArrayDeque<>();

    /** Each partition that is written, followed by the extension. */
    private final Set<String> written = new HashSet<>();

    private boolean isDecided;

    PendingObjects(RemoteStore store, Url location, WriteMode mode, MemoryReservation memory) throws IOException {
        this.store = store;
        this.table = location.asFolder();
        this.mode = mode;
        this.memory = memory;
        var _ = store.store().upload(table);
        this.existing = suitableContents();
        this.taken = new HashSet<>(existing);
    }

    /** A mistyped location must not cost the user a folder of other things. */
    private List<String> suitableContents() throws IOException {
        List<ObjectStore.Entry> objects = store.objects(table);
        ObjectLogs.requireNoneAmong(table, objects, objects);
        List<String> names = objects.stream()
                .map(object -> object.key().substring(table.key().length()))
                .toList();
        if (mode == WriteMode.CREATE && !names.isEmpty()) {
            throw OutputNames.notEmpty();
        }
        for (String name : mode == WriteMode.OVERWRITE ? names : List.<String>of()) {
            String top = name.split("/", 2)[0];
            if (!OutputNames.belongsInTable(top, name.contains("/"))) {
                throw OutputNames.foreign(top);
            }
        }
        return names;
    }

    @Override
    public String location() {
        return table.toString();
    }

    @Override
    public Optional<String> sampleFile() {
        return existing.stream()
                .filter(name -> name.matches("([^/]*=[^/]*/)++[^/._][^/]*"))
                .findFirst();
    }

    @Override
    public FileOutput newFile(List<String> partition, String extension) {
        String folder = String.join("/", partition) + "/";
        written.add(folder + extension);
        for (int number = 0; ; number++) {
            String name = folder + OutputNames.of(mode, statement, number, extension);
            if (taken.add(name)) {
                files.add(object(name));
                return new Staged(files.getLast());
            }
        }
    }

    @Override
    public FileOutput scratchFile() {
        return object("scratch");
    }

    private PendingObject object(String name) {
        try {
            return new PendingObject(store, table.withKey(table.key() + name), memory);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** A file whose end is sent while the next are written. The folder publishes or discards it. */
    private final class Staged implements FileOutput {
        private final PendingObject file;

        Staged(PendingObject file) {
            this.file = file;
        }

        @Override
        public String location() {
            return file.location();
        }

        @Override
        public OutputStream create() {
            return file.create();
        }

        @Override
        public void publish() throws IOException {
            file.endWriting();
            inFlight.add(file);
            while (inFlight.size() > MOST_IN_FLIGHT
                    || inFlight.stream().mapToLong(PendingObject::heldBytes).sum() > MOST_BYTES_IN_FLIGHT) {
                inFlight.removeFirst().stage();
            }
        }

        @Override
        public void discard() {}
    }

    @Override
    public void publish() {
        List<String> replaced;
        try {
            while (!inFlight.isEmpty()) {
                inFlight.removeFirst().stage();
            }
            List<String> now = mode == WriteMode.APPEND ? List.of() : suitableContents();
            Set<String> own = new HashSet<>(taken);
            existing.forEach(own::remove);
            if (now.stream().anyMatch(own::contains)) {
                throw new Refusal("another writer has filled the same partitions meanwhile");
            }
            replaced = now.stream().filter(this::isReplaced).toList();
            Background.forAll(files, file -> {
                file.publish();
                return file;
            });
        } catch (IOException e) {
            throw failure(e);
        }
        isDecided = true;
        try {
            Background.regardless(() ->
                    Background.forAll(replaced, name -> store.delete(table.withKey(table.key() + name))));
        } catch (IOException e) {
            throw FileErrors.of("Wrote " + table + ", but cannot delete all the files that this replaces", e);
        }
    }

    private boolean isReplaced(String name) {
        int start = name.lastIndexOf('/') + 1;
        return mode == WriteMode.OVERWRITE
                || OutputNames.numberedExtension(name.substring(start))
                        .filter(extension -> written.contains(name.substring(0, start) + extension))
                        .isPresent();
    }

    private SheafException failure(IOException cause) {
        return FileErrors.of("Cannot write " + table, cause);
    }

    @Override
    public void close() {
        if (isDecided) {
            return;
        }
        // If the store is down, waiting for each file in turn would take hours. The rest go on unattended.
        var firstFailure = new CompletableFuture<Optional<IOException>>();
        var _ = new Background<>(() -> {
            try {
                return Background.forAll(files, file -> undo(file, firstFailure));
            } finally {
                firstFailure.complete(Optional.empty());
            }
        });
        firstFailure.join().ifPresent(failure -> {
            throw FileErrors.of("Cannot remove the unfinished files in " + table, failure);
        });
    }

    private PendingObject undo(PendingObject file, CompletableFuture<Optional<IOException>> firstFailure) {
        try {
            file.discard();
            if (file.isPublished()) {
                Background.cleaning(() -> store.delete(file.url()));
            }
        } catch (IOException e) {
            firstFailure.complete(Optional.of(e));
        }
        return file;
    }
}

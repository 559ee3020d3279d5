package dev.sheaf.iceberg.folder;

import dev.sheaf.database.DatabaseInstance;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.storage.WriteOnceStorage;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Storage that asks before each creation, write and force, and notes which files it has created and forced. */
final class SteppedDisk implements WriteOnceStorage {
    final List<String> created = new CopyOnWriteArrayList<>();
    final List<String> forced = new CopyOnWriteArrayList<>();

    private final Step step;
    private WriteOnceStorage disk;

    interface Step {
        void take() throws IOException;
    }

    SteppedDisk(Step step) {
        this.step = step;
    }

    /** Call it once. */
    DatabaseInstance open(Path folder, MemoryBudget budget) {
        return new DatabaseInstance(
                InstantSource.system(),
                budget,
                host -> FolderProvider.open(folder, host, files -> {
                    disk = files;
                    return this;
                }));
    }

    @Override
    public OutputStream create(String location) throws IOException {
        step.take();
        created.add(location);
        return new FilterOutputStream(disk.create(location)) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                step.take();
                out.write(bytes, offset, length);
            }
        };
    }

    /** There is a step after it too, since the catalog's commit follows the last. */
    @Override
    public void force(Collection<String> locations) throws IOException {
        step.take();
        disk.force(locations);
        forced.addAll(locations);
        step.take();
    }

    @Override
    public void delete(String location) throws IOException {
        disk.delete(location);
    }
}

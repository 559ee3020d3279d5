package dev.sheaf.datasource.format;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.storage.FileOutput;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A format whose code is in an optional module, which is loaded when a file first needs it. */
public final class OptionalFormat implements FileFormat {
    /** What the module provides through {@link ServiceLoader}. */
    public interface Provider {
        /** The format's usual name. */
        String name();

        FileFormat create(MemoryBudget budget);
    }

    private final String name;
    private final List<String> extensions;
    private final MemoryBudget budget;
    private @Nullable FileFormat loaded;
    private double cacheShare = 1;

    /** The module is {@code dev.sheaf:sheaf-<name>}. */
    public OptionalFormat(String name, List<String> extensions, MemoryBudget budget) {
        this.name = name;
        this.extensions = extensions;
        this.budget = budget;
    }

    @Override
    public List<String> names() {
        return List.of(name);
    }

    @Override
    public List<String> extensions() {
        return extensions;
    }

    @Override
    public Table open(FileSet files, ReadOptions options) {
        return load().open(files, options);
    }

    @Override
    public BatchWriter create(
            FileOutput target, List<Field> fields, Map<String, String> options, MemoryReservation memory) {
        return load().create(target, fields, options, memory);
    }

    @Override
    public synchronized void resizeCaches(double share) {
        cacheShare = share;
        if (loaded != null) {
            loaded.resizeCaches(share);
        }
    }

    private synchronized FileFormat load() {
        if (loaded == null) {
            loaded = ServiceLoader.load(Provider.class, OptionalFormat.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(provider -> provider.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new SheafException(
                            ErrorKind.UNSUPPORTED,
                            "The format " + name + " needs an optional module: add the dependency dev.sheaf:sheaf-"
                                    + name))
                    .create(budget);
            loaded.resizeCaches(cacheShare);
        }
        return loaded;
    }
}

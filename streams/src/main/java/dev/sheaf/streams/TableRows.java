package dev.sheaf.streams;

import dev.sheaf.logical.catalog.Table;
import dev.sheaf.logical.catalog.TableFiles;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of a stream in a database folder: the data files of a table, which is written through the catalog. */
final class TableRows implements FileRows {
    private final Map<Segment, String> keys = new LinkedHashMap<>();
    private Layout layout;
    private StreamStore.@Nullable Version version;

    private boolean mayHaveLostRows;

    TableRows(Layout layout) {
        this.layout = layout;
    }

    /** Call {@link #refresh} next. */
    void moveTo(StreamStore.Version next) {
        mayHaveLostRows = version == null || next.files().mayLackRowsOf(version.files());
        version = next;
    }

    /** By the last {@link #moveTo}. */
    boolean mayHaveLostRows() {
        return mayHaveLostRows;
    }

    private StreamStore.Version version() {
        return Objects.requireNonNull(version);
    }

    @Override
    public Changes refresh() {
        var listed = new LinkedHashMap<String, TableFiles.File>();
        version().files().list(layout.timeField()).forEach(file -> listed.put(file.key(), file));
        var gone = new HashSet<Segment>();
        keys.forEach((segment, key) -> {
            if (listed.remove(key) == null) {
                gone.add(segment);
            }
        });
        keys.keySet().removeAll(gone);
        return new Changes(
                gone, listed.values().stream().<NewFile>map(Candidate::new).toList());
    }

    private final class Candidate implements NewFile {
        private final TableFiles.File file;

        Candidate(TableFiles.File file) {
            this.file = file;
        }

        @Override
        public String name() {
            return file.key();
        }

        @Override
        public Table rows() {
            return version().files().rowsOf(List.of(file.key()));
        }

        @Override
        public Optional<TimeSpan> knownSpan() {
            return Optional.ofNullable(file.bounds())
                    .filter(_ -> !file.hasDeletedRows())
                    .map(span -> new TimeSpan(span.min(), span.max()));
        }

        @Override
        public void addAs(Segment segment) {
            keys.put(segment, file.key());
        }
    }

    String keyOf(Segment segment) {
        return Objects.requireNonNull(keys.get(segment));
    }

    @Override
    public Supplier<List<Table>> snapshot() {
        List<Table> tables = List.of(version().rows());
        return () -> tables;
    }

    @Override
    public List<Table> tables(List<Segment> segments) {
        return List.of(
                version().files().rowsOf(segments.stream().map(this::keyOf).toList()));
    }

    @Override
    public List<Segment> segments() {
        return List.copyOf(keys.keySet());
    }

    @Override
    public void widen(Layout next) {
        layout = next;
    }

    @Override
    public long expiredThrough() {
        return version == null ? TumblingWindows.NEVER : version.role().expiredThrough();
    }

    @Override
    public void release() {
        keys.clear();
        version = null;
    }
}

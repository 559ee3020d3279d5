package dev.sheaf.datasource.arrow;

import dev.sheaf.datasource.format.FileSet;
import dev.sheaf.datasource.format.ReadOptions;
import dev.sheaf.datasource.format.SchemaUnion;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.logical.catalog.ColumnStatistics;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanProvider;
import dev.sheaf.physical.scan.ScanRequest;
import dev.sheaf.storage.MetadataSize;
import dev.sheaf.storage.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Some {@link ArrowFile}s as one table, of which each section is a morsel.
 *
 * @param clashes by field, why it cannot be read although each file's column can
 */
public record ArrowFileTable(String name, List<Field> fields, List<Member> members, Map<Integer, String> clashes)
        implements Table, ScanProvider {
    /** A guess for files that do not state their number of rows. */
    private static final int BYTES_PER_VALUE = 4;

    /** A file, and which of its columns holds each field that it has. */
    public record Member(ArrowFile source, Map<Integer, Integer> columnsByField) {
        /** The file's columns that hold any of {@code fields}, in the file's order. */
        List<Integer> columns(BitSet fields) {
            return fields.stream()
                    .mapToObj(columnsByField::get)
                    .filter(Objects::nonNull)
                    .sorted()
                    .toList();
        }
    }

    /** The table of {@code files}, each of which {@code inspect} opens or finds in a cache. */
    public static ArrowFileTable open(
            String name, FileSet files, Function<StoredFile, ArrowFile> inspect, ReadOptions options) {
        var size = new MetadataSize.OfTable();
        var opened = new ArrayList<ArrowFile>();
        for (StoredFile stored : files.files()) {
            ArrowFile file = inspect.apply(stored);
            size.add(stored, file.ownBytes(), file.columns(), file.schemaBytes());
            opened.add(file);
        }
        return of(name, opened, options);
    }

    private static ArrowFileTable of(String name, List<ArrowFile> files, ReadOptions options) {
        var union = new SchemaUnion();
        // Most files of a table have one schema, which is then matched and stored once.
        var mappings = new HashMap<List<ArrowFile.Column>, Map<Integer, Integer>>();
        var members = new ArrayList<Member>();
        for (ArrowFile file : files) {
            Map<Integer, Integer> mapping = mappings.computeIfAbsent(
                    file.columns(),
                    columns -> union.add(
                            file.file(),
                            columns.stream().map(ArrowFile.Column::field).toList()));
            members.add(new Member(file, mapping));
        }
        mappings.forEach((columns, mapping) -> mapping.forEach((field, column) -> {
            if (columns.get(column).refusal() != null) {
                union.markUnreadable(field);
            }
        }));
        List<Field> fields = union.fields();
        files.forEach(
                file -> SchemaUnion.checkComplete(file.file(), file.columns().size(), fields, options));
        var clashes = new HashMap<Integer, String>();
        for (int field = 0; field < fields.size() && !SchemaUnion.unifies(options); field++) {
            String clash = union.clash(field);
            if (clash != null) {
                clashes.put(field, clash);
            }
        }
        return new ArrowFileTable(name, fields, List.copyOf(members), clashes);
    }

    @Override
    public double rowCount() {
        long bytesPerRow = (long) BYTES_PER_VALUE * Math.max(1, fields.size());
        return members.stream()
                .map(Member::source)
                .mapToDouble(file -> (double) file.rowCount().orElse(file.file().size() / bytesPerRow))
                .sum();
    }

    @Override
    public OptionalLong exactRowCount() {
        List<OptionalLong> counts =
                members.stream().map(member -> member.source().rowCount()).toList();
        return counts.contains(OptionalLong.empty())
                ? OptionalLong.empty()
                : OptionalLong.of(
                        counts.stream().mapToLong(OptionalLong::getAsLong).sum());
    }

    @Override
    public ColumnStatistics statistics(int field) {
        return ColumnStatistics.UNKNOWN;
    }

    @Override
    public boolean isRemote() {
        return members.stream().anyMatch(member -> member.source().file().isReadByRequests());
    }

    @Override
    public ScanExec scan(ScanRequest request) {
        var wanted = new BitSet();
        request.readers().forEach(reader -> wanted.or(reader.fields()));
        clashes.forEach((field, clash) -> {
            if (wanted.get(field)) {
                throw new SheafException(
                        ErrorKind.INVALID, "The column '" + fields.get(field).name() + "' " + clash);
            }
        });
        var sections = new ArrayList<Section>();
        for (Member member : members) {
            for (int column : member.columns(wanted)) {
                String refusal = member.source().columns().get(column).refusal();
                if (refusal != null) {
                    throw member.source().file().error(ErrorKind.UNSUPPORTED, refusal, null);
                }
            }
            IntStream.range(0, member.source().sections()).forEach(index -> sections.add(new Section(member, index)));
        }
        String description = members.size() == 1 ? name : name + " (" + members.size() + " files)";
        return new ArrowFileScanExec(new ArrowScanExec(description, fields, sections, request), sections);
    }

    @Override
    public String toString() {
        return name;
    }

    record Section(Member member, int index) implements ArrowPart {
        @Override
        public ArrowReader open(BitSet fields, BufferAllocator allocator) throws IOException {
            return member.source().open(index, member.columns(fields), allocator);
        }

        @Override
        public IntUnaryOperator columns(BitSet fields) {
            List<Integer> opened = member.columns(fields);
            return field -> {
                Integer column = member.columnsByField().get(field);
                return column == null ? -1 : Collections.binarySearch(opened, column);
            };
        }

        @Override
        public SheafException explain(String table, Exception failure) {
            return ArrowFile.explain(member.source().file(), failure);
        }
    }
}

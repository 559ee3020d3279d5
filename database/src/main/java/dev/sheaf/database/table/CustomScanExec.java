package dev.sheaf.database.table;

import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.datasource.arrow.ArrowPart;
import dev.sheaf.datasource.arrow.ArrowScanExec;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.Filter;
import dev.sheaf.logical.catalog.Table;
import dev.sheaf.physical.scan.Morsels;
import dev.sheaf.physical.scan.ScanContext;
import dev.sheaf.physical.scan.ScanExec;
import dev.sheaf.physical.scan.ScanRequest;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Asks a custom table for its partitions when a pass starts, and reads them as any other Arrow data. */
record CustomScanExec(Table table, CustomTable source, List<Filter> pushed, OptionalLong limit, ScanRequest request)
        implements ScanExec {
    @Override
    public String describe() {
        return table.name()
                + (pushed.isEmpty() ? "" : " pushed=" + pushed)
                + (limit.isEmpty() ? "" : " limit=" + limit.getAsLong());
    }

    /** The application may answer differently each time. */
    @Override
    public boolean isRepeatable() {
        return false;
    }

    @Override
    public Morsels start(ScanContext context) {
        var needed = new BitSet();
        request.readers().forEach(reader -> needed.or(reader.fields()));
        List<String> columns = needed.stream()
                .mapToObj(field -> table.fields().get(field).name())
                .toList();
        var hints = new LiveHints(limit, request.readers(), new DomainFilters(table.fields()), context);
        List<Part> parts = UserCode.call(
                ProvidedTable.culprit(table.name()),
                () -> source.scan(columns, pushed, hints).stream()
                        .map(partition -> new Part(partition, table.fields()))
                        .toList());
        return new ArrowScanExec(table.name(), table.fields(), parts, request).startSplitting(context);
    }

    /** Finds columns by name. A missing one is an error, not a column of NULLs. */
    private static final class Part implements ArrowPart {
        private final CustomTable.Partition partition;
        private final List<Field> fields;
        private List<String> names = List.of();

        Part(CustomTable.Partition partition, List<Field> fields) {
            this.partition = partition;
            this.fields = fields;
        }

        @Override
        public ArrowReader open(BitSet wanted, BufferAllocator allocator) throws IOException {
            ArrowReader reader = partition.open(allocator);
            try {
                names = reader.getVectorSchemaRoot().getSchema().getFields().stream()
                        .map(field -> field.getName())
                        .toList();
                wanted.stream().forEach(this::requireColumn);
                return reader;
            } catch (IOException | RuntimeException e) {
                reader.close();
                throw e;
            }
        }

        private void requireColumn(int field) {
            String name = fields.get(field).name();
            if (!names.contains(name)) {
                throw new SheafException(
                        ErrorKind.EXTENSION, "a partition lacks the column \"" + name + "\"; it has " + names);
            }
        }

        @Override
        public IntUnaryOperator columns(BitSet wanted) {
            var positions = new HashMap<String, Integer>();
            for (int i = 0; i < names.size(); i++) {
                positions.putIfAbsent(names.get(i), i);
            }
            return field -> positions.getOrDefault(fields.get(field).name(), -1);
        }

        @Override
        public SheafException explain(String table, Exception failure) {
            return UserCode.failure(ProvidedTable.culprit(table), failure);
        }
    }
}

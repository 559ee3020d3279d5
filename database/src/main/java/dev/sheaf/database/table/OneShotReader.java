package dev.sheaf.database.table;

import dev.sheaf.database.mapping.UserCode;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.extension.CustomTable;
import dev.sheaf.extension.Filter;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A stream of Arrow batches as a table. Whoever takes the reader first closes it: a scan, or else {@link #discard}. */
public final class OneShotReader implements CustomTable {
    private final String name;
    private final ArrowReader reader;
    private final Schema schema;
    private final AtomicBoolean isTaken = new AtomicBoolean();

    public OneShotReader(String name, ArrowReader reader) {
        this.name = name;
        this.reader = reader;
        this.schema = UserCode.call(
                ProvidedTable.culprit(name), () -> reader.getVectorSchemaRoot().getSchema());
    }

    public ProvidedTable asTable() {
        return new ProvidedTable(name, ArrowTypes.fields(schema, reader), this);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<Partition> scan(List<String> columns, List<Filter> filters) {
        return List.of(_ -> take());
    }

    private ArrowReader take() {
        if (isTaken.getAndSet(true)) {
            throw new SheafException(
                    ErrorKind.INVALID,
                    "its ArrowReader has been read already, and can be read only once. Run all its queries as one"
                            + " batch, or keep its rows with CREATE TABLE ... AS");
        }
        return reader;
    }

    /** Closes the reader, unless a scan has taken it. */
    public void discard() {
        if (!isTaken.getAndSet(true)) {
            UserCode.run(ProvidedTable.culprit(name), reader::close);
        }
    }
}

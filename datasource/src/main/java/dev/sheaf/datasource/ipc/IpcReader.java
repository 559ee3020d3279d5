package dev.sheaf.datasource.ipc;

import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.storage.FileInput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Reads some columns of some messages. Arrow's own readers read and decompress every column, and need a JVM flag.
 *
 * <p>A batch lists a node for each field at any depth, in depth-first order, and likewise their buffers. A field's type
 * says how many buffers it has, except that the batch states how many more a view has.
 */
final class IpcReader extends ArrowReader {
    private final FileInput input;
    private final List<Field> fields;
    private final List<Integer> wanted;
    private final Iterator<Long> messages;
    private final IpcBodies bodies;

    IpcReader(
            FileInput input, List<Field> fields, List<Integer> wanted, List<Long> messages, BufferAllocator allocator) {
        super(allocator);
        this.input = input;
        this.fields = fields;
        this.wanted = wanted;
        this.messages = messages.iterator();
        bodies = new IpcBodies(input, allocator);
    }

    @Override
    protected Schema readSchema() {
        return new Schema(wanted.stream().map(fields::get).toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        while (messages.hasNext()) {
            IpcMessage message = Objects.requireNonNull(IpcMessage.read(input, messages.next()));
            DictionaryBatch dictionary = message.dictionary();
            if (dictionary == null) {
                loadRecordBatch(bodies.read(message, pick(message.batch())));
                return true;
            }
            if (dictionaries.containsKey(dictionary.id())) {
                var entries = bodies.read(message, IpcBodies.Choice.all(message.batch()));
                try (var batch = new ArrowDictionaryBatch(dictionary.id(), entries, dictionary.isDelta())) {
                    loadDictionary(batch);
                }
            }
        }
        return false;
    }

    private IpcBodies.Choice pick(RecordBatch batch) {
        var picker = new Picker(batch);
        for (int column = 0; column < fields.size(); column++) {
            picker.visit(fields.get(column), Collections.binarySearch(wanted, column) >= 0);
        }
        if (picker.nodes != batch.nodesLength() || picker.buffers != batch.buffersLength()) {
            throw new IllegalArgumentException("a batch does not have the buffers that the schema calls for");
        }
        return picker.choice;
    }

    private static final class Picker {
        final IpcBodies.Choice choice = new IpcBodies.Choice(new BitSet(), new BitSet(), new BitSet());
        final RecordBatch batch;
        int nodes;
        int buffers;
        int views;

        Picker(RecordBatch batch) {
            this.batch = batch;
        }

        void visit(Field field, boolean isWanted) {
            boolean isEncoded = field.getDictionary() != null;
            ArrowType type = isEncoded ? field.getDictionary().getIndexType() : ArrowTypes.storageType(field);
            long count = TypeLayout.getTypeBufferCount(type);
            if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
                count += batch.variadicBufferCounts(Objects.checkIndex(views, batch.variadicBufferCountsLength()));
                choice.views().set(views++, isWanted);
            }
            Objects.checkFromIndexSize(buffers, count, batch.buffersLength());
            choice.nodes().set(nodes++, isWanted);
            choice.buffers().set(buffers, buffers + (int) count, isWanted);
            buffers += (int) count;
            if (!isEncoded) {
                field.getChildren().forEach(child -> visit(child, isWanted));
            }
        }
    }

    @Override
    public long bytesRead() {
        return bodies.bytesRead();
    }

    @Override
    protected void closeReadSource() {
        input.close();
    }
}

package dev.sheaf.exec.arrow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.jspecify.annotations.Nullable;

/**
 * Some fields of a record batch and their dictionaries, copied buffer by buffer so that they outlast it. Taking the
 * buffers over would not do, since a reader may fill the same ones again.
 */
public final class ArrowCopy implements AutoCloseable {
    private final List<FieldVector> owned = new ArrayList<>();
    private final ArrowRows rows;

    private ArrowCopy(int count, Map<Integer, FieldVector> vectors, DictionaryProvider dictionaries) {
        rows = new ArrowRows(count, vectors::get, dictionaries);
    }

    /** Null if the copy would have more than {@code maxBytes}. */
    public static @Nullable ArrowCopy of(ArrowRows source, BitSet fields, long maxBytes, BufferAllocator allocator) {
        var vectors = new HashMap<Integer, FieldVector>();
        var dictionaries = new HashMap<Long, Dictionary>();
        fields.stream().forEach(field -> {
            FieldVector vector = source.vector(field);
            if (vector != null) {
                vectors.put(field, vector);
                collect(vector, source.dictionaries(), dictionaries);
            }
        });
        long bytes = Stream.concat(
                        vectors.values().stream(),
                        dictionaries.values().stream().map(Dictionary::getVector))
                .mapToLong(FieldVector::getBufferSize)
                .sum();
        if (bytes > maxBytes) {
            return null;
        }
        var provider = new DictionaryProvider.MapDictionaryProvider();
        var copy = new ArrowCopy(source.count(), vectors, provider);
        try {
            vectors.replaceAll((_, vector) -> copy.add(vector, allocator));
            for (Dictionary each : dictionaries.values()) {
                provider.put(new Dictionary(copy.add(each.getVector(), allocator), each.getEncoding()));
            }
        } catch (RuntimeException | Error e) {
            copy.close();
            throw e;
        }
        return copy;
    }

    private static void collect(FieldVector vector, DictionaryProvider provider, Map<Long, Dictionary> found) {
        ArrowTypes.encodedParts(vector.getField()).forEach(part -> {
            Dictionary dictionary = ArrowTypes.dictionary(part, provider);
            if (found.put(part.getDictionary().getId(), dictionary) == null) {
                collect(dictionary.getVector(), provider, found);
            }
        });
    }

    private FieldVector add(FieldVector source, BufferAllocator allocator) {
        owned.add(source.getField().createVector(allocator));
        load(source, owned.getLast(), allocator);
        return owned.getLast();
    }

    private static void load(FieldVector source, FieldVector target, BufferAllocator allocator) {
        var buffers = new ArrayList<ArrowBuf>();
        try {
            for (ArrowBuf buffer : source.getFieldBuffers()) {
                long length = buffer.writerIndex();
                buffers.add(allocator.buffer(length));
                // Cut to its length, so that an offset past the original's data finds no garbage to read.
                buffers.getLast().capacity(length).writerIndex(length).setBytes(0, buffer, 0, length);
            }
            target.loadFieldBuffers(new ArrowFieldNode(source.getValueCount(), source.getNullCount()), buffers);
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
        List<FieldVector> children = source.getChildrenFromFields();
        for (int i = 0; i < children.size(); i++) {
            load(children.get(i), target.getChildrenFromFields().get(i), allocator);
        }
    }

    public ArrowRows rows() {
        return rows;
    }

    @Override
    public void close() {
        owned.forEach(FieldVector::close);
    }
}

package dev.sheaf.exec.function.scalar.json;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.scalar.Parameter;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.FlatVector;

/** An argument that holds JSON, as one worker reads it. */
final class DocumentArgument {
    /** Text is taken as it is, since reading it checks it as a cast would. */
    static final Parameter JSON = Parameter.family("json", DataType::isText, DataType.VARCHAR);

    /** The type of texts that come with their index: see {@link SharedDocuments}. No call in SQL can pass one. */
    static final DataType INDEXED = DataType.BLOB;

    private final int position;
    private final boolean isIndexed;
    private final JsonDocument document;

    DocumentArgument(CallSite call, int position, MemoryReservation memory) {
        this.position = position;
        isIndexed = call.type(position).equals(INDEXED);
        document = new JsonDocument(memory);
    }

    /** It holds until the next call. */
    JsonDocument at(FlatVector[] arguments, int row) {
        var texts = (BytesVector) arguments[position];
        return isIndexed ? document.load(texts, row) : document.read(texts, row);
    }
}

package dev.sheaf.datasource.parquet.decode;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.datasource.parquet.meta.NestedColumn;
import dev.sheaf.exec.function.cast.ToJson;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.NestedWriter;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.storage.FileInput;
import dev.sheaf.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column that is a VARIANT or holds some, with each of them as JSON. It has the groups assembled as the structs that
 * they are stored as, and puts each value together from its {@code value}, which is binary, and its {@code typed_value}: the
 * parts that the writer has shredded into columns, which have those two fields in turn.
 */
public final class VariantColumnReader implements ColumnSource {
    private final NestedColumn column;
    private final DataType storedType;
    private final NestedColumnReader stored;
    private final MemoryReservation memory;
    private final FlatVector result;
    private final JsonWriter json;
    private final ToJson typedValues;
    private @Nullable StoredFile file;

    public VariantColumnReader(NestedColumn column, DecodeSpace workspace) {
        this.column = column;
        NestedColumn groups = column.asStored();
        storedType = groups.type();
        stored = new NestedColumnReader(groups, workspace);
        memory = workspace.memory.child();
        result = FlatVector.allocate(column.type(), Batch.CAPACITY, memory);
        json = new JsonWriter(memory);
        typedValues = new ToJson(json, memory);
    }

    public void open(FileInput input, Footer footer, int rowGroup) {
        file = input.file();
        stored.open(input, footer, rowGroup);
    }

    @Override
    public Vector read(long firstRow, Selection rows) {
        Vector groups = stored.read(firstRow, rows);
        result.reset();
        try {
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                result.set(row, convert(groups.get(row, storedType), column.type()));
            }
            return result;
        } catch (PageException e) {
            throw Objects.requireNonNull(file).error(e.kind(), "column '" + column.name() + "' " + e.getMessage(), e);
        }
    }

    private Scalar convert(Scalar value, DataType type) {
        if (value.isNull()) {
            return Scalar.nullOf(type);
        }
        if (value.type().equals(type)) {
            return value;
        }
        List<Scalar> parts = value.elements();
        if (type.kind() == TypeKind.JSON) {
            json.clear();
            write(value, new VariantBytes(field(value, parts, NestedColumn.VARIANT_METADATA), json, typedValues));
            return Scalar.ofBytes(type, json.finish());
        }
        return NestedWriter.scalar(
                type,
                IntStream.range(0, parts.size())
                        .mapToObj(i ->
                                convert(parts.get(i), type.kind() == TypeKind.STRUCT ? type.child(i) : type.element()))
                        .toList());
    }

    /** A group may lack either of its fields, which is as if that were NULL. */
    private static Scalar field(Scalar group, List<Scalar> fields, String name) {
        int index = group.isNull() ? -1 : group.type().indexOf(name);
        return index < 0 ? Scalar.nullOf(DataType.NULL) : fields.get(index);
    }

    /** The two forms that a value may be stored in. Only an object uses both, and a key that it lacks has neither. */
    private record Forms(Scalar binary, Scalar typed) {
        static Forms of(Scalar group) {
            if (group.type().kind() != TypeKind.STRUCT) {
                throw VariantBytes.damaged("a shredded part is no group");
            }
            List<Scalar> fields = group.isNull() ? List.of() : group.elements();
            var forms = new Forms(field(group, fields, "value"), field(group, fields, "typed_value"));
            if (!forms.binary.isNull()
                    && !forms.typed.isNull()
                    && forms.typed.type().kind() != TypeKind.STRUCT) {
                throw VariantBytes.damaged("a value is stored twice");
            }
            return forms;
        }

        boolean isMissing() {
            return binary.isNull() && typed.isNull();
        }
    }

    private void write(Scalar group, VariantBytes variant) {
        write(Forms.of(group), variant);
    }

    private void write(Forms forms, VariantBytes variant) {
        Scalar typed = forms.typed();
        if (typed.isNull() && !forms.binary().isNull()) {
            variant.write(forms.binary());
        } else if (typed.isNull() || !typed.type().isNested()) {
            typedValues.write(typed);
        } else if (typed.type().kind() == TypeKind.STRUCT) {
            writeObject(forms, variant);
        } else {
            json.open('[');
            typed.elements().forEach(element -> write(element, variant));
            json.close(']');
        }
    }

    /** The keys are sorted as in the binary form, so the text does not depend on which of them were shredded. */
    private void writeObject(Forms object, VariantBytes variant) {
        var members = new TreeMap<byte[], Runnable>(Arrays::compareUnsigned);
        if (!object.binary().isNull()) {
            variant.forEachMember(object.binary(), members::put);
        }
        List<Scalar> fields = object.typed().elements();
        for (int i = 0; i < fields.size(); i++) {
            byte[] key = object.typed().type().children().get(i).name().getBytes(StandardCharsets.UTF_8);
            Forms member = Forms.of(fields.get(i));
            members.compute(key, (_, _) -> member.isMissing() ? null : () -> write(member, variant));
        }
        variant.writeObject(members);
    }

    @Override
    public void close() {
        stored.close();
        memory.close();
    }
}

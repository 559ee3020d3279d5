package dev.sheaf.files;

import dev.sheaf.datasource.parquet.meta.Footer;
import dev.sheaf.fuzz.Mutator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TFieldIdEnum;
import shaded.parquet.org.apache.thrift.TUnion;
import shaded.parquet.org.apache.thrift.meta_data.FieldMetaData;

/** Damages a Parquet file in ways that get past its framing and its checksums. */
final class ParquetDamage {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length;

    private final Random random;
    private final byte[] original;
    private final int footerStart;
    private final FileMetaData footer;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    private ParquetDamage(Random random, byte[] original) throws IOException {
        this.random = random;
        this.original = original;
        int footerEnd = original.length - TAIL_BYTES;
        footerStart = footerEnd
                - ByteBuffer.wrap(original).order(ByteOrder.LITTLE_ENDIAN).getInt(footerEnd);
        footer = Util.readFileMetaData(new ByteArrayInputStream(original, footerStart, footerEnd));
        body.write(original, 0, footerStart);
    }

    static byte[] of(Random random, byte[] original) {
        try {
            return new ParquetDamage(random, original).damage();
        } catch (IOException _) {
            // Thrift does not write a structure that has lost a required field.
            return Mutator.bytes(random, original, 0, original.length);
        }
    }

    private byte[] damage() throws IOException {
        switch (random.nextInt(6)) {
            case 0 -> {
                return Mutator.bytes(random, original, footerStart, original.length);
            }
            case 1 -> {
                // Indexes and bloom filters lie before the footer.
                return Mutator.bytes(random, original, random.nextInt(footerStart), footerStart);
            }
            case 2 -> changeField(footer);
            case 3 -> changeField(Mutator.pick(random, footer.getSchema()));
            default ->
                damagePage(Mutator.pick(
                        random, Mutator.pick(random, footer.getRow_groups()).getColumns()));
        }
        int start = body.size();
        Util.writeFileMetaData(footer, body);
        body.writeBytes(ByteBuffer.allocate(TAIL_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(body.size() - start)
                .put(MAGIC)
                .array());
        return body.toByteArray();
    }

    /** Writes the chunk again before the footer, without checksums, and with one page changed. */
    private void damagePage(ColumnChunk chunk) throws IOException {
        ColumnMetaData metadata = chunk.getMeta_data();
        var stored = new ByteArrayInputStream(
                original, (int) Footer.startOf(metadata), (int) metadata.getTotal_compressed_size());
        int start = body.size();
        boolean isDamaged = false;
        while (stored.available() > 0) {
            PageHeader header = Util.readPageHeader(stored);
            byte[] page = stored.readNBytes(header.getCompressed_page_size());
            header.unsetCrc();
            if (!isDamaged && (stored.available() == 0 || random.nextBoolean())) {
                isDamaged = true;
                if (page.length == 0 || random.nextInt(3) == 0) {
                    changeField(header);
                } else {
                    page = Mutator.bytes(random, page, 0, 1 + random.nextInt(page.length));
                }
            }
            Util.writePageHeader(header, body);
            body.writeBytes(page);
        }
        metadata.setData_page_offset(start).setTotal_compressed_size(body.size() - start);
        metadata.unsetDictionary_page_offset();
        chunk.unsetOffset_index_offset();
    }

    private void changeField(TBase<?, ?> structure) {
        var changes = new ArrayList<Runnable>();
        addChanges(structure, changes);
        Mutator.pick(random, changes).run();
    }

    @SuppressWarnings("unchecked") // A structure's map holds its own fields.
    private <F extends TFieldIdEnum> void addChanges(TBase<?, F> structure, List<Runnable> changes) {
        for (Object key :
                FieldMetaData.getStructMetaDataMap(structure.getClass()).keySet()) {
            F field = (F) key;
            if (structure.isSet(field)) {
                Object value = structure.getFieldValue(field);
                if (!(structure instanceof TUnion)) {
                    changes.add(() -> structure.setFieldValue(field, random.nextInt(5) == 0 ? null : changed(value)));
                }
                for (Object part : value instanceof List<?> list ? list : List.of(value)) {
                    if (part instanceof TBase<?, ?> inner) {
                        addChanges(inner, changes);
                    }
                }
            }
        }
    }

    private Object changed(Object value) {
        return switch (value) {
            case Byte number -> Byte.valueOf((byte) Mutator.number(random, number));
            case Integer number -> Integer.valueOf((int) Mutator.number(random, number));
            case Long number -> Long.valueOf(Mutator.number(random, number));
            case Boolean flag -> Boolean.valueOf(!flag);
            case String _ -> "";
            case Enum<?> constant ->
                Mutator.pick(random, List.of(constant.getDeclaringClass().getEnumConstants()));
            case byte[] bytes -> Arrays.copyOf(bytes, random.nextInt(bytes.length + 20));
            case List<?> list -> list.subList(0, random.nextInt(list.size() + 1));
            default -> value;
        };
    }
}

package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.function.scalar.Definition.function;
import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.function.scalar.Overload;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonType;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Scalar;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.NestedWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of {@code json_each} and {@code json_tree} as a list, which FROM unnests. An instance belongs to one worker. */
public final class JsonListing {
    private static final DataType ROWS = DataType.list(DataType.struct(List.of(
            new Field("key", DataType.VARCHAR),
            new Field("value", DataType.JSON),
            new Field("type", DataType.VARCHAR),
            new Field("atom", DataType.JSON),
            new Field("id", DataType.BIGINT),
            new Field("parent", DataType.BIGINT),
            new Field("fullkey", DataType.VARCHAR),
            new Field("path", DataType.VARCHAR))));

    private final boolean descends;
    private final JsonDocument document;
    private final JsonWriter json;
    private final NestedWriter rows;

    private JsonListing(boolean descends, MemoryReservation memory) {
        this.descends = descends;
        document = new JsonDocument(memory);
        json = new JsonWriter(memory);
        rows = new NestedWriter(memory);
    }

    public static List<Overload> functions() {
        return List.of(listing("json_each", false), listing("json_tree", true));
    }

    private static Overload listing(String table, boolean descends) {
        return function(table + "_list", "The rows of [`" + table + "`](json-functions.md#rows-from-json) as a list.")
                .takes(DocumentArgument.JSON)
                .optionally(DataType.VARCHAR)
                .returns("list of structs", _ -> ROWS)
                .kernelWith((call, memory) -> {
                    var listing = new JsonListing(descends, memory);
                    var paths = new ParsedArgument<>(call, texts -> texts.isEmpty() ? "$" : texts.getFirst(), 1);
                    return Kernels.perRow((arguments, row, result) -> {
                        listing.document.read((BytesVector) arguments[0], row);
                        listing.list(paths.at(arguments, row));
                        listing.rows.finish(result, row);
                    });
                });
    }

    private void list(String written) {
        rows.clear();
        JsonPath path = PathSearch.single(JsonPath.parse(written));
        int node = path.find(document);
        if (node == ABSENT) {
            return;
        }
        String place = spelling(path);
        if (descends || !document.isNested(node)) {
            add(null, node, ABSENT, place, place);
        }
        addChildren(node, place);
    }

    /** The document tells whether a part of a pointer is a key or a position. */
    private String spelling(JsonPath path) {
        var text = new StringBuilder("$");
        int node = ROOT;
        for (JsonPath.Step step : path.steps()) {
            if (step instanceof JsonPath.KeyOrIndex either) {
                text.append(document.isArray(node) ? either.index() : either.key());
            } else {
                text.append(step);
            }
            node = ((JsonPath.Child) step).of(document, node);
        }
        return text.toString();
    }

    private void addChildren(int node, String place) {
        int position = 0;
        for (int child = document.first(node); child != ABSENT; child = document.next(node, child), position++) {
            boolean hasKey = document.isObject(node);
            String key = hasKey ? document.key(child) : Integer.toString(position);
            String childPlace = place + (hasKey ? new JsonPath.Key(key) : new JsonPath.Index(position));
            add(key, child, descends ? node : ABSENT, childPlace, place);
            if (descends) {
                addChildren(child, childPlace);
            }
        }
    }

    private void add(@Nullable String key, int node, int parent, String place, String parentPlace) {
        byte[] value = json.value(document, node).finish();
        rows.begin();
        addText(key);
        rows.addBytes(value, 0, value.length);
        addText(JsonType.of(document, node).name());
        if (document.isNested(node) || document.isNull(node)) {
            rows.addNull();
        } else {
            rows.addBytes(value, 0, value.length);
        }
        rows.addLong(node);
        if (parent == ABSENT) {
            rows.addNull();
        } else {
            rows.addLong(parent);
        }
        addText(place);
        addText(parentPlace);
        rows.end();
    }

    private void addText(@Nullable String text) {
        rows.add(text == null ? Scalar.nullOf(DataType.VARCHAR) : Scalar.ofText(text));
    }
}

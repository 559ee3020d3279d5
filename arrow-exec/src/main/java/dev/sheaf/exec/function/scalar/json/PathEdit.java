package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.function.Kernel;
import dev.sheaf.exec.function.kernel.Kernels;
import dev.sheaf.exec.function.kernel.ParsedArgument;
import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonPath;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.vector.BytesVector;
import java.util.List;

/** Copies documents with a change at one path. A path that leads through a value of another kind changes nothing. */
final class PathEdit {
    /** What happens at the path. */
    enum Kind {
        SET,
        INSERT,
        REPLACE,
        REMOVE
    }

    private final Kind kind;
    private final ParsedArgument<JsonPath> paths;
    private final JsonDocument document;
    private final JsonDocument value;
    private final JsonWriter writer;
    private List<JsonPath.Step> steps = List.of();

    PathEdit(Kind kind, CallSite call, MemoryReservation memory) {
        this.kind = kind;
        paths = ParsedArgument.of(call, 1, text -> PathSearch.single(JsonPath.parse(text)));
        document = new JsonDocument(memory);
        value = new JsonDocument(memory);
        writer = new JsonWriter(memory);
    }

    Kernel kernel() {
        return Kernels.perRow((arguments, row, result) -> {
            document.read((BytesVector) arguments[0], row);
            steps = paths.at(arguments, row).steps();
            if (kind != Kind.REMOVE) {
                value.read((BytesVector) arguments[2], row);
            } else if (steps.isEmpty()) {
                result.setNull(row);
                return;
            }
            writer.clear();
            copy(ROOT, 0);
            writer.finish((BytesVector) result, row);
        });
    }

    /** Copies the node to which the first {@code depth} steps lead. */
    private void copy(int node, int depth) {
        if (depth == steps.size() && kind != Kind.INSERT) {
            writer.value(value, ROOT);
        } else if (depth == steps.size() || !document.isNested(node)) {
            writer.value(document, node);
        } else {
            copyNested(node, depth);
        }
    }

    private void copyNested(int node, int depth) {
        boolean isObject = document.isObject(node);
        JsonPath.Child step = stepInto(isObject, depth);
        int found = step.of(document, node);
        writer.open(isObject ? '{' : '[');
        for (int child = document.first(node); child != ABSENT; child = document.next(node, child)) {
            if (child != found) {
                (isObject ? writer.keyOf(document, child) : writer).value(document, child);
            } else if (kind != Kind.REMOVE || depth + 1 < steps.size()) {
                if (isObject) {
                    writer.keyOf(document, child);
                }
                copy(child, depth + 1);
            }
        }
        boolean fits = isObject ? step instanceof JsonPath.Key : appends(step, document.size(node));
        if (found == ABSENT && fits && (kind == Kind.SET || kind == Kind.INSERT) && canCreate(depth + 1)) {
            create(step, depth + 1);
        }
        writer.close(isObject ? '}' : ']');
    }

    private JsonPath.Child stepInto(boolean isObject, int depth) {
        return switch ((JsonPath.Child) steps.get(depth)) {
            case JsonPath.KeyOrIndex either -> isObject ? either.key() : either.index();
            case JsonPath.Child step -> step;
        };
    }

    private static boolean appends(JsonPath.Step step, int size) {
        return step.equals(JsonPath.Index.END) || step.equals(new JsonPath.Index(size));
    }

    private boolean canCreate(int depth) {
        return steps.stream().skip(depth).allMatch(step -> !(step instanceof JsonPath.Index) || appends(step, 0));
    }

    /** Adds the value that {@code step} leads to, which holds what the steps from {@code depth} on lead to. */
    private void create(JsonPath.Child step, int depth) {
        if (step instanceof JsonPath.Key key) {
            writer.key(key.name());
        }
        if (depth == steps.size()) {
            writer.value(value, ROOT);
            return;
        }
        JsonPath.Child next = stepInto(true, depth);
        writer.open(next instanceof JsonPath.Key ? '{' : '[');
        create(next, depth + 1);
        writer.close(next instanceof JsonPath.Key ? '}' : ']');
    }
}

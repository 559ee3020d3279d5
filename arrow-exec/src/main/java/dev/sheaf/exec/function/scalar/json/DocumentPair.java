package dev.sheaf.exec.function.scalar.json;

import static dev.sheaf.exec.json.JsonDocument.ABSENT;
import static dev.sheaf.exec.json.JsonDocument.ROOT;

import dev.sheaf.exec.json.JsonDocument;
import dev.sheaf.exec.json.JsonType;
import dev.sheaf.exec.json.JsonWriter;
import dev.sheaf.exec.memory.MemoryReservation;
import dev.sheaf.exec.stop.Checkpoint;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** Walks two documents side by side. Each method takes a node of the left one, and then one of the right. */
record DocumentPair(JsonDocument left, JsonDocument right) {
    /** Whether the node, or some value within it, holds the right document. */
    boolean holdsAnywhere(int node) {
        boolean holds = holds(node, ROOT);
        for (int child = left.first(node); !holds && child != ABSENT; child = left.next(node, child)) {
            holds = holdsAnywhere(child);
        }
        return holds;
    }

    private boolean holds(int whole, int part) {
        Checkpoint.tick();
        if (!right.isNested(part)) {
            return areEqual(whole, part);
        }
        boolean holds = left.isNested(whole) && left.isObject(whole) == right.isObject(part);
        for (int child = right.first(part); holds && child != ABSENT; child = right.next(part, child)) {
            if (right.isObject(part)) {
                int member = left.member(whole, right.bytes(child - 1));
                holds = member != ABSENT && holds(member, child);
            } else {
                int element = left.first(whole);
                while (element != ABSENT && !holds(element, child)) {
                    element = left.next(whole, element);
                }
                holds = element != ABSENT;
            }
        }
        return holds;
    }

    /** The order of keys does not count. As in DuckDB, a whole number never equals one with a fraction. */
    private boolean areEqual(int first, int second) {
        JsonType type = JsonType.of(left, first);
        if (type != JsonType.of(right, second) || left.size(first) != right.size(second)) {
            return false;
        }
        if (!left.isNested(first)) {
            return type.isNumber()
                    ? Arrays.equals(spelling(left, first), spelling(right, second))
                    : Arrays.equals(left.bytes(first), right.bytes(second));
        }
        Map<String, Integer> members = right.members(second);
        int other = right.first(second);
        for (int child = left.first(first); child != ABSENT; child = left.next(first, child)) {
            int counterpart = type == JsonType.OBJECT ? members.getOrDefault(left.key(child), ABSENT) : other;
            if (counterpart == ABSENT || !areEqual(child, counterpart)) {
                return false;
            }
            other = right.next(second, other);
        }
        return true;
    }

    private static byte[] spelling(JsonDocument document, int number) {
        return new JsonWriter(MemoryReservation.unbudgeted())
                .value(document, number)
                .finish();
    }

    /** Applies a patch as RFC 7396 says, to a target that may be absent. The keys that it sets come last. */
    void patch(int target, int patch, JsonWriter writer) {
        if (!right.isObject(patch)) {
            writer.value(right, patch);
            return;
        }
        Map<String, Integer> old = target == ABSENT ? Map.of() : left.members(target);
        Map<String, Integer> changes = right.members(patch);
        writeUnchanged(old, changes.keySet(), writer.open('{'));
        for (Map.Entry<String, Integer> change : changes.entrySet()) {
            if (!right.isNull(change.getValue())) {
                patch(old.getOrDefault(change.getKey(), ABSENT), change.getValue(), writer.key(change.getKey()));
            }
        }
        writer.close('}');
    }

    /** As {@link #patch}, but a null leaves the target as it is. */
    void merge(int target, int patch, JsonWriter writer) {
        if (right.isNull(patch)) {
            writer.value(left, target);
        } else if (target == ABSENT || !left.isObject(target) || !right.isObject(patch)) {
            writer.value(right, patch);
        } else {
            Map<String, Integer> old = left.members(target);
            Map<String, Integer> changes = right.members(patch);
            changes.values().removeIf(right::isNull);
            writeUnchanged(old, changes.keySet(), writer.open('{'));
            for (Map.Entry<String, Integer> change : changes.entrySet()) {
                merge(old.getOrDefault(change.getKey(), ABSENT), change.getValue(), writer.key(change.getKey()));
            }
            writer.close('}');
        }
    }

    private void writeUnchanged(Map<String, Integer> old, Set<String> changed, JsonWriter writer) {
        old.forEach((key, value) -> {
            if (!changed.contains(key)) {
                writer.key(key).value(left, value);
            }
        });
    }

    /** Writes the patch that turns one value, which may be absent, into the other. */
    void difference(int before, int after, JsonWriter writer) {
        if (before == ABSENT || !left.isObject(before) || !right.isObject(after)) {
            writer.value(right, after);
            return;
        }
        Map<String, Integer> old = left.members(before);
        Map<String, Integer> current = right.members(after);
        writer.open('{');
        old.keySet().stream()
                .filter(key -> !current.containsKey(key))
                .forEach(key -> writer.key(key).literal("null"));
        for (Map.Entry<String, Integer> member : current.entrySet()) {
            int was = old.getOrDefault(member.getKey(), ABSENT);
            if (was == ABSENT || !areEqual(was, member.getValue())) {
                difference(was, member.getValue(), writer.key(member.getKey()));
            }
        }
        writer.close('}');
    }

    /** Copies the left node with only the keys that a structure, as {@code from_json} takes it, names. */
    void project(int node, int structure, JsonWriter writer) {
        if (left.isObject(node) && right.isObject(structure)) {
            writer.open('{');
            for (int field = right.first(structure); field != ABSENT; field = right.next(structure, field)) {
                int member = left.member(node, right.bytes(field - 1));
                if (member != ABSENT) {
                    project(member, field, writer.keyOf(left, member));
                }
            }
            writer.close('}');
        } else if (left.isArray(node) && right.element(structure, 0) != ABSENT) {
            writer.open('[');
            for (int element = left.first(node); element != ABSENT; element = left.next(node, element)) {
                project(element, right.first(structure), writer);
            }
            writer.close(']');
        } else {
            writer.value(left, node);
        }
    }
}

package dev.sheaf.substrait.wire;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** What all messages, or all relations, have in common, though their generated classes share no type for it. */
public final class Messages {
    /** How deep messages may nest. An operator takes three levels, so this admits what SQL's own limit does. */
    static final int MAX_DEPTH = 16_000;

    private static final String COMMON = "common";

    private Messages() {}

    /** Visits a message and all within it, lateral joins included, parents first. */
    public static void forEach(Message message, Consumer<Message> visitor) {
        forEach(message, (each, _) -> visitor.accept(each), 0);
    }

    /** The most messages that enclose any one within it. */
    static int depth(Message message) {
        var deepest = new AtomicInteger();
        forEach(message, (_, depth) -> deepest.accumulateAndGet(depth, Math::max), 0);
        return deepest.get();
    }

    private static void forEach(Message message, ObjIntConsumer<Message> visitor, int depth) {
        checkDepth(depth);
        visitor.accept(message, depth);
        if (message instanceof Rel rel) {
            NewerField.lateralJoin(rel).ifPresent(join -> forEach(join, visitor, depth + 1));
        }
        for (Object field : message.getAllFields().values()) {
            for (Object value : field instanceof List<?> repeated ? repeated : List.of(field)) {
                if (value instanceof Message child) {
                    forEach(child, visitor, depth + 1);
                }
            }
        }
    }

    static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new SheafException(
                    ErrorKind.RESOURCE,
                    "The Substrait plan is nested too deeply: the limit is " + MAX_DEPTH + " messages");
        }
    }

    /** The default instance for a relation that has none. */
    public static RelCommon common(Rel rel) {
        for (Object value : rel.getAllFields().values()) {
            Message body = (Message) value;
            FieldDescriptor common = body.getDescriptorForType().findFieldByName(COMMON);
            if (common != null) {
                return (RelCommon) body.getField(common);
            }
        }
        return NewerField.lateralJoin(rel).map(join -> join.getCommon()).orElse(RelCommon.getDefaultInstance());
    }

    /** {@code rel} is neither a reference nor a lateral join. */
    public static Rel withCommon(Rel rel, RelCommon common) {
        Map.Entry<FieldDescriptor, Object> kind =
                rel.getAllFields().entrySet().iterator().next();
        Message.Builder body = ((Message) kind.getValue()).toBuilder();
        body.setField(body.getDescriptorForType().findFieldByName(COMMON), common);
        return rel.toBuilder().setField(kind.getKey(), body.build()).build();
    }
}

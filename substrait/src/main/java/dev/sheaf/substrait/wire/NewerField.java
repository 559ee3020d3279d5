package dev.sheaf.substrait.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.substrait.proto.Expression.FieldReference.OuterReference;
import io.substrait.proto.JoinRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The fields that joined the format after the generated classes were made. They travel as unknown fields. */
public enum NewerField {
    /** A number that names a relation in the whole plan. */
    REL_ANCHOR(RelCommon.class, 5, "relAnchor"),
    /** The anchor of the relation whose row an outer reference reads. */
    REL_REFERENCE(OuterReference.class, 2, "relReference"),
    /** A message with the layout of {@link JoinRel}. */
    LATERAL_JOIN(Rel.class, 24, "lateralJoin");

    private final Class<? extends Message> owner;
    private final int number;
    private final String jsonName;

    NewerField(Class<? extends Message> owner, int number, String jsonName) {
        this.owner = owner;
        this.number = number;
        this.jsonName = jsonName;
    }

    /** The field that JSON calls {@code name}, in either of protobuf's spellings. */
    static Optional<NewerField> named(Descriptor type, String name) {
        return Arrays.stream(values())
                .filter(field -> field.owner.getSimpleName().equals(type.getName()))
                .filter(field ->
                        field.jsonName.equals(name) || PlanErrors.nameOf(field).equals(name))
                .findFirst();
    }

    public static Optional<NewerField> numbered(Message message, int number) {
        return Arrays.stream(values())
                .filter(field -> field.owner.isInstance(message) && field.number == number)
                .findFirst();
    }

    /** The value of one of the two uint32 fields. */
    public OptionalLong get(Message message) {
        List<Long> values = message.getUnknownFields().getField(number).getVarintList();
        return values.isEmpty() ? OptionalLong.empty() : OptionalLong.of(values.getLast());
    }

    public void set(Message.Builder message, long value) {
        set(message, UnknownFieldSet.Field.newBuilder().addVarint(value));
    }

    private void set(Message.Builder message, UnknownFieldSet.Field.Builder value) {
        message.setUnknownFields(message.getUnknownFields().toBuilder()
                .addField(number, value.build())
                .build());
    }

    public static Optional<JoinRel> lateralJoin(Rel rel) {
        List<ByteString> parts =
                rel.getUnknownFields().getField(LATERAL_JOIN.number).getLengthDelimitedList();
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(BinaryPlans.parse(JoinRel.parser(), ByteString.copyFrom(parts)));
    }

    public static void setLateralJoin(Message.Builder rel, JoinRel join) {
        LATERAL_JOIN.set(rel, UnknownFieldSet.Field.newBuilder().addLengthDelimited(join.toByteString()));
    }
}

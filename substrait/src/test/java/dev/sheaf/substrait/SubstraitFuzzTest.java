package dev.sheaf.substrait;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sheaf.DataFrame;
import dev.sheaf.Result;
import dev.sheaf.Results;
import dev.sheaf.Session;
import dev.sheaf.Sheaf;
import dev.sheaf.error.SheafException;
import dev.sheaf.fuzz.Fuzzer;
import dev.sheaf.fuzz.Mutator;
import dev.sheaf.substrait.wire.BinaryPlans;
import dev.sheaf.substrait.wire.Messages;
import io.substrait.proto.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutates the plans that Sheaf writes for its own test queries: as bytes, as JSON, and field by field. */
class SubstraitFuzzTest {
    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private final Session session = Sheaf.open();
    private final List<Plan> plans = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();

    /** Every value that each field has in any plan, and every message of each type. */
    private final Map<Object, List<Object>> donors = new HashMap<>();

    @BeforeEach
    void writePlans(@TempDir Path scratch) throws IOException {
        session.set("allowed_paths", scratch.toString());
        session.set("memory_limit", "128MB");
        String cases = Files.readString(Path.of("src/test/resources/round_trip.slt"));
        for (String record :
                cases.replaceAll("(?m)^(#|skipif ).*\n", "").strip().split("\n\n+", -1)) {
            String sql = record.substring(record.indexOf('\n')).split("\n----", -1)[0];

            if (sql.contains("${TMP}") || record.matches("(?s)\\w+ error.*")) {
                continue;
            }
            if (record.startsWith("statement")) {
                session.execute(sql).close();
            } else {
                add(List.of(session.sql(sql)));
            }
        }
    }

    private void add(List<DataFrame> query) {
        plans.add(BinaryPlans.parse(Substrait.toBytes(query)));
        Messages.forEach(
                plans.getLast(),
                message -> message.getAllFields()
                        .forEach((field, value) -> donors.computeIfAbsent(donorKey(field), _ -> new ArrayList<>())
                                .addAll(value instanceof List<?> repeated ? repeated : List.of(value))));
        try {
            texts.add(Substrait.toJson(query));
        } catch (SheafException refusal) {
            assertThat(refusal).hasMessageStartingWith("JSON would lose");
        }
    }

    private static Object donorKey(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE ? field.getMessageType() : field;
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    @Test
    void mutatedPlansRunOrAreRefused() {
        Fuzzer.run(1000, this::mutate, plan -> {
            List<DataFrame> frames = plan instanceof ByteString bytes
                    ? Substrait.fromBytes(session, bytes.toByteArray())
                    : Substrait.fromJson(session, (String) plan);
            try (Results results = session.executeAll(frames, TIMEOUT)) {
                for (Result result : results) {
                    result.rows().forEach(row -> assertThat(row.toString()).isNotEmpty());
                }
            }
        });
    }

    private Object mutate(Random random) {
        Plan plan = Mutator.pick(random, plans);
        return switch (random.nextInt(8)) {
            case 0 -> Mutator.text(random, Mutator.pick(random, texts), texts);
            case 1 -> ByteString.copyFrom(Mutator.bytes(random, plan.toByteArray(), 0, plan.getSerializedSize()));
            default -> {
                var size = new AtomicInteger();
                Messages.forEach(plan, _ -> size.incrementAndGet());
                yield changeOne(random, plan, new AtomicInteger(random.nextInt(size.get())))
                        .toByteString();
            }
        };
    }

    /** Changes the message that is visited when {@code countdown} is zero. */
    private Message changeOne(Random random, Message message, AtomicInteger countdown) {
        Message.Builder copy = message.toBuilder();
        if (countdown.getAndDecrement() == 0) {
            changeField(random, copy);
        }
        copy.getAllFields().forEach((field, value) -> {
            if (countdown.get() >= 0 && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                UnaryOperator<Object> visit = child -> changeOne(random, (Message) child, countdown);
                copy.setField(
                        field,
                        value instanceof List<?> all ? all.stream().map(visit).toList() : visit.apply(value));
            }
        });
        return copy.build();
    }

    private void changeField(Random random, Message.Builder message) {
        List<FieldDescriptor> present = List.copyOf(message.getAllFields().keySet());
        List<FieldDescriptor> fields = present.isEmpty() || random.nextBoolean()
                ? message.getDescriptorForType().getFields()
                : present;
        if (fields.isEmpty()) {
            return;
        }
        FieldDescriptor field = Mutator.pick(random, fields);
        if (random.nextInt(6) == 0) {
            message.clearField(field);
        } else if (!field.isRepeated()) {
            message.setField(field, value(random, message, field));
        } else if (message.getRepeatedFieldCount(field) == 0 || random.nextBoolean()) {
            message.addRepeatedField(field, value(random, message, field));
        } else {
            int index = random.nextInt(message.getRepeatedFieldCount(field));
            message.setRepeatedField(field, index, value(random, message, field));
        }
    }

    private Object value(Random random, Message.Builder owner, FieldDescriptor field) {
        List<Object> seen = donors.getOrDefault(donorKey(field), List.of());
        if (!seen.isEmpty() && random.nextInt(3) > 0) {
            return Mutator.pick(random, seen);
        }
        return switch (field.getJavaType()) {
            case INT -> Integer.valueOf((int) Mutator.number(random, 0));
            case LONG -> Long.valueOf(Mutator.number(random, 0));
            case FLOAT -> Float.valueOf(Float.NaN);
            case DOUBLE -> Double.valueOf(Double.NEGATIVE_INFINITY);
            case BOOLEAN -> Boolean.valueOf(random.nextBoolean());
            case STRING -> "";
            case BYTE_STRING -> ByteString.copyFromUtf8("~".repeat(random.nextInt(18)));
            case ENUM -> Mutator.pick(random, field.getEnumType().getValues());
            case MESSAGE -> {
                Message.Builder made = owner.newBuilderForField(field);
                for (int changes = random.nextInt(3); changes > 0; changes--) {
                    changeField(random, made);
                }
                yield made.build();
            }
        };
    }
}

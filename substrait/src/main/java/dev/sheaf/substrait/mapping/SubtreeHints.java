package dev.sheaf.substrait.mapping;

import com.google.protobuf.Any;
import com.google.protobuf.StringValue;
import dev.sheaf.logical.plan.Plan.Materialization;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.AdvancedExtension;
import io.substrait.proto.RelCommon;
import java.util.Arrays;

/** A shared subtree's name and materialization, as a hint on its top relation, which other consumers may ignore. */
public final class SubtreeHints {
    private SubtreeHints() {}

    public static RelCommon.Hint write(String name, Materialization materialization) {
        RelCommon.Hint.Builder hint = RelCommon.Hint.newBuilder().setAlias(name);
        if (materialization != Materialization.BY_COST) {
            hint.setAdvancedExtension(AdvancedExtension.newBuilder().addOptimization(marker(materialization)));
        }
        return hint.build();
    }

    public static Materialization materialization(RelCommon.Hint hint) {
        return Arrays.stream(Materialization.values())
                .filter(each ->
                        hint.getAdvancedExtension().getOptimizationList().contains(marker(each)))
                .findFirst()
                .orElse(Materialization.BY_COST);
    }

    private static Any marker(Materialization materialization) {
        return Any.pack(StringValue.of("dev.sheaf:materialize=" + PlanErrors.nameOf(materialization)));
    }
}

package dev.sheaf.substrait.write;

import dev.sheaf.error.SheafException;
import dev.sheaf.exec.function.AggregateFunction;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.logical.builder.Calls;
import dev.sheaf.logical.plan.Expr;
import dev.sheaf.logical.plan.Exprs;
import dev.sheaf.substrait.mapping.Extension;
import dev.sheaf.substrait.mapping.ProtoTypes;
import dev.sheaf.substrait.wire.PlanErrors;
import io.substrait.proto.Plan;
import io.substrait.proto.SimpleExtensionDeclaration;
import io.substrait.proto.SimpleExtensionURN;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The functions that a plan calls and their extensions, each numbered from 1 in the order of first use. */
final class Declarations {
    private record Declared(Extension extension, String signature) {}

    private final Calls calls;
    private final Map<Extension, Integer> extensions = new LinkedHashMap<>();
    private final Map<Declared, Integer> functions = new LinkedHashMap<>();
    private boolean hasJson;

    Declarations(Calls calls) {
        this.calls = calls;
    }

    /** Notes a type that the plan has. */
    void use(DataType type) {
        if (type.equals(DataType.JSON)) {
            extensions.putIfAbsent(Extension.SHEAF, extensions.size() + 1);
            hasJson = true;
        }
        type.children().forEach(child -> use(child.type()));
    }

    /** A declaration holds only a name, so an aggregate that is more than its name says, as by an order, is refused. */
    void requireNamed(AggregateFunction function, List<Expr> arguments) {
        try {
            if (calls.aggregate(function.name(), arguments, false, Exprs.TRUE)
                    .function()
                    .equals(function)) {
                return;
            }
        } catch (SheafException _) {
            // Its name takes no such arguments, which is the same finding.
        }
        throw PlanErrors.unwritable("this form of the aggregate " + function.name());
    }

    /** {@code signature} is a name with its argument types, as in {@code add:i32_i32}. */
    int anchor(Extension extension, String signature) {
        extensions.putIfAbsent(extension, extensions.size() + 1);
        return functions.computeIfAbsent(new Declared(extension, signature), _ -> functions.size() + 1);
    }

    /** A plan that has these declarations and nothing else. */
    Plan.Builder plan() {
        Plan.Builder plan = Plan.newBuilder();
        extensions.forEach((extension, anchor) -> plan.addExtensionUrns(
                SimpleExtensionURN.newBuilder().setExtensionUrnAnchor(anchor).setUrn(extension.urn())));
        functions.forEach((function, anchor) -> plan.addExtensions(SimpleExtensionDeclaration.newBuilder()
                .setExtensionFunction(SimpleExtensionDeclaration.ExtensionFunction.newBuilder()
                        .setExtensionUrnReference(Objects.requireNonNull(extensions.get(function.extension())))
                        .setFunctionAnchor(anchor)
                        .setName(function.signature()))));
        if (hasJson) {
            plan.addExtensions(SimpleExtensionDeclaration.newBuilder()
                    .setExtensionTypeVariation(SimpleExtensionDeclaration.ExtensionTypeVariation.newBuilder()
                            .setExtensionUrnReference(Objects.requireNonNull(extensions.get(Extension.SHEAF)))
                            .setTypeVariationAnchor(ProtoTypes.JSON_VARIATION)
                            .setName("json")));
        }
        return plan;
    }
}

package dev.sheaf.substrait.write;

import dev.sheaf.substrait.mapping.Extension;
import io.substrait.proto.Plan;
import io.substrait.proto.SimpleExtensionDeclaration;
import io.substrait.proto.SimpleExtensionURN;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The functions that a plan calls and their extensions, each numbered from 1 in the order of first use. */
final class Declarations {
    private record Declared(Extension extension, String signature) {}

    private final Map<Extension, Integer> extensions = new LinkedHashMap<>();
    private final Map<Declared, Integer> functions = new LinkedHashMap<>();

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
        return plan;
    }
}

package dev.sheaf.exec.function.kernel;

import dev.sheaf.exec.function.CallSite;
import dev.sheaf.exec.time.TimeZone;
import dev.sheaf.exec.time.ZoneNames;
import dev.sheaf.exec.type.Scalar;
import java.util.OptionalLong;

/** An argument that names a time zone. */
public final class ZoneArgument {
    private ZoneArgument() {}

    public static ParsedArgument<TimeZone> at(CallSite call, int position) {
        return ParsedArgument.of(call, position, ZoneNames::named);
    }

    public static ParsedArgument<TimeZone> last(CallSite call) {
        return at(call, call.arguments().size() - 1);
    }

    /** The {@link TimeZone#disorder} of the zone, if that is a constant and a known one. */
    public static OptionalLong disorder(CallSite call, int position) {
        Scalar name = call.constant(position);
        return name == null || name.isNull() || at(call, position).canFail(call)
                ? OptionalLong.empty()
                : OptionalLong.of(ZoneNames.named(name.asText()).disorder());
    }
}

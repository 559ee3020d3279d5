package dev.sheaf.substrait.wire;

import dev.sheaf.error.ErrorKind;
import dev.sheaf.error.SheafException;
import java.util.Locale;

/** The two ways in which a plan is refused. */
public final class PlanErrors {
    private PlanErrors() {}

    /** The plan breaks a rule of the format. */
    public static SheafException invalid(String problem) {
        return new SheafException(ErrorKind.INVALID, "Invalid Substrait plan: " + problem);
    }

    /** The plan uses a part of the format that Sheaf lacks, such as the "relation exchange". */
    public static SheafException unsupported(String feature) {
        return new SheafException(ErrorKind.UNSUPPORTED, "The Substrait " + feature + " is not supported");
    }

    /** The query uses something that Sheaf cannot say in the format. */
    public static SheafException unwritable(String feature) {
        return new SheafException(ErrorKind.UNSUPPORTED, "Writing " + feature + " to Substrait is not supported");
    }

    /** The field's name for the case of a {@code oneof}. */
    public static String nameOf(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }
}

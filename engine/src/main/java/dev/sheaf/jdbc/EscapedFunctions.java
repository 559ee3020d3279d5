package dev.sheaf.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The functions of JDBC's <code>{fn ...}</code> escape, as {@code DatabaseMetaData} lists them. */
final class EscapedFunctions {
    static final String NUMERIC = "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,"
            + "RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
    static final String STRING = "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,"
            + "OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE";
    static final String SYSTEM = "DATABASE,IFNULL";
    static final String TIME =
            "CURDATE,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,"
                    + "DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";

    private EscapedFunctions() {}

    /**
     * The call in Sheaf's SQL, or null if that has the same name and meaning. Each argument stays once and in its place,
     * since it may hold parameters, which count by position.
     */
    static @Nullable String translate(String name, List<String> arguments) throws SQLException {
        String first = arguments.isEmpty() ? "" : arguments.getFirst();
        String last = arguments.isEmpty() ? "" : arguments.getLast();
        return switch (name.toLowerCase(Locale.ROOT) + "/" + arguments.size()) {
            case "log/1" -> "ln(" + first + ")";
            case "rand/0" -> "random()";
            case "truncate/2" -> "trunc(" + first + "," + last + ")";
            case "char/1" -> "chr(" + first + ")";
            case "concat/2" -> "((" + first + ") || (" + last + "))";
            case "length/1" -> "length(rtrim(" + first + "))";
            case "locate/2" -> "position((" + first + ") IN (" + last + "))";
            case "space/1" -> "repeat(' '," + first + ")";
            case "database/0" -> "current_database()";
            case "curdate/0", "current_date/0" -> "current_date";
            case "curtime/0", "current_time/0" -> "current_time";
            case "current_timestamp/0" -> "now()";
            case "dayofweek/1" -> "(dayofweek(" + first + ") + 1)";
            case "timestampadd/3" -> "(INTERVAL (" + arguments.get(1) + ") " + unit(first) + " + (" + last + "))";
            case "timestampdiff/3" -> "date_sub('" + unit(first) + "'," + arguments.get(1) + "," + last + ")";
            case "convert/2" -> "CAST(" + first + " AS " + type(last) + ")";
            default -> null;
        };
    }

    private static String unit(String written) throws SQLException {
        String unit = written.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_TSI_", "");
        if (!unit.matches("SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR")) {
            throw SqlErrors.unsupported("the unit " + written.strip() + " in an escape");
        }
        return unit;
    }

    private static String type(String written) {
        String type = written.strip().toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "");
        // JDBC's FLOAT has double precision.
        return type.equals("FLOAT") ? "DOUBLE" : type;
    }
}

package dev.sheaf.exec.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CivilCalendarTest {
    @Test
    void agreesWithTheJdkOnEveryDayOfAnEra() {
        long first = LocalDate.of(1899, 12, 1).toEpochDay();
        assertThat(LongStream.range(first, first + 147_000).filter(day -> !agrees(day)))
                .isEmpty();
    }

    @Property
    void agreesWithTheJdkOnAny32BitDay(@ForAll int day) {
        assertThat(agrees(day)).isTrue();
    }

    @Property
    void addsMonthsAsTheJdkDoes(@ForAll @IntRange(min = -1_000_000, max = 1_000_000) int day, @ForAll int months) {
        assertThat(CivilCalendar.addMonths(day, months))
                .isEqualTo(LocalDate.ofEpochDay(day).plusMonths(months).toEpochDay());
    }

    @Test
    void knowsWhichDaysExist() {
        assertThat(CivilCalendar.exists(2000, 2, 29)).isTrue();
        assertThat(CivilCalendar.exists(1900, 2, 29)).isFalse();
        assertThat(CivilCalendar.exists(2024, 4, 31)).isFalse();
        assertThat(CivilCalendar.exists(2024, 13, 1)).isFalse();
        assertThat(CivilCalendar.exists(300_000, 1, 1)).isFalse();
        assertThat(CivilCalendar.exists(Long.MIN_VALUE, 1, 1)).isFalse();
    }

    private static boolean agrees(long day) {
        LocalDate date = LocalDate.ofEpochDay(day);
        long civil = CivilCalendar.civil(day);
        return CivilCalendar.year(civil) == date.getYear()
                && CivilCalendar.month(civil) == date.getMonthValue()
                && CivilCalendar.day(civil) == date.getDayOfMonth()
                && CivilCalendar.epochDay(date.getYear(), date.getMonthValue(), date.getDayOfMonth()) == day
                && CivilCalendar.dayOfYear(day) == date.getDayOfYear()
                && CivilCalendar.isoDayOfWeek(day) == date.getDayOfWeek().getValue()
                && CivilCalendar.isoWeek(day) == date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)
                && CivilCalendar.isoYear(day) == date.get(IsoFields.WEEK_BASED_YEAR);
    }
}

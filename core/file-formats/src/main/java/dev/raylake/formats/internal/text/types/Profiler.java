package dev.raylake.formats.internal.text.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Adds values, as UTF-8 text, to profiles. Not thread-safe. */
public final class Profiler {
  /**
   * After so many text values in a row, a column is no longer profiled. Before, it may be numbers
   * with some bad cells.
   */
  public static final int SURELY_TEXT = 1000;

  private final NumberText number = new NumberText();
  private final DateText date = new DateText();

  public static boolean isSettled(Profile column) {
    return column.textRun > SURELY_TEXT;
  }

  /** Adds a CSV cell that is not null. */
  public void addCell(Profile column, byte[] bytes, int start, int end) {
    long plain = PlainValues.number(bytes, start, end);
    if (plain != PlainValues.DECLINED) {
      int scale = PlainValues.scale(plain);
      column.addDigits(scale == 0 ? end - start : end - start - scale - 1, scale);
      column.counts.sum += PlainValues.roughly(PlainValues.digits(plain), scale);
      mark(column, scale == 0 ? Profile.WHOLE : Profile.FRACTION | Profile.DECIMAL_POINT);
    } else if (PlainValues.day(bytes, start, end) != PlainValues.DECLINED) {
      mark(column, Profile.DATE);
    } else {
      addAnyCell(column, bytes, start, end);
    }
  }

  /** Adds the dates or numbers that were last read. */
  public static void addRun(Profile column, PlainRun run, int count) {
    if (count == 0) {
      return;
    }
    column.textRun = 0;
    column.counts.typed += count;
    if (run.ofDays) {
      column.marks |= Profile.DATE;
    } else {
      column.marks |=
          ((run.scales & 1) == 0 ? 0 : Profile.WHOLE)
              | (run.scales > 1 ? Profile.FRACTION | Profile.DECIMAL_POINT : 0);
      column.addDigits(
          run.wholeDigits, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(run.scales));
      column.counts.sum += run.sum;
    }
  }

  private void addAnyCell(Profile column, byte[] bytes, int start, int end) {
    int from = Spaces.skip(bytes, start, end);
    int to = Spaces.skipBack(bytes, from, end);
    int marks;
    if (from == to) {
      column.marks |= Profile.SPACES;
      return;
    } else if (column.has(Profile.DATE) && date.scan(bytes, from, to)) {
      marks = dateMarks();
    } else if (number.scan(bytes, from, to)) {
      marks =
          number.prefixed || number.bareExponent
              ? Profile.TEXT | Profile.CODE
              : numberMarks(column);
    } else if (date.scan(bytes, from, to)) {
      marks = dateMarks();
    } else if (NumberText.special(bytes, from, to) != null) {
      marks = Profile.NOT_FINITE;
    } else {
      marks = isBoolean(bytes, from, to) ? Profile.BOOLEAN : Profile.TEXT;
      column.marks |=
          to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N'
              ? Profile.ESCAPED_NULL
              : 0;
    }
    mark(column, marks, bytes, from, to);
  }

  /** Adds a JSON string, which stays text unless it is a date. */
  public void addString(Profile field, String text) {
    byte[] bytes = text.substring(0, Math.min(text.length(), 64)).getBytes(UTF_8);
    mark(
        field,
        date.scan(bytes, 0, bytes.length) ? dateMarks() : Profile.TEXT,
        bytes,
        0,
        bytes.length);
  }

  /** Adds a JSON number, whose point is never in doubt. */
  public void addNumber(Profile field, String text) {
    field.counts.typed++;
    byte[] bytes = text.getBytes(UTF_8);
    if (number.scan(bytes, 0, bytes.length)) {
      int marks = numberMarks(field);
      field.marks |=
          (marks & ~Profile.EITHER_POINT)
              | (number.form == NumberText.Form.EITHER ? Profile.FRACTION : 0);
    } else {
      field.marks |=
          NumberText.special(bytes, 0, bytes.length) == null ? Profile.TEXT : Profile.NOT_FINITE;
    }
  }

  private static void mark(Profile column, int marks) {
    column.marks |= marks;
    column.textRun = 0;
    column.counts.typed++;
  }

  private static void mark(Profile column, int marks, byte[] bytes, int from, int to) {
    if ((marks & Profile.TEXT) == 0) {
      mark(column, marks);
    } else {
      column.marks |= marks;
      column.textRun++;
      column.counts.addWord(bytes, from, to);
      // A sparse column may have any number of missing values before its next number.
      if (isSettled(column) && column.counts.hasOnlyNullWords()) {
        column.textRun = 0;
      }
    }
  }

  private int numberMarks(Profile column) {
    boolean point = number.separator == '.';
    int marks =
        switch (number.form) {
          case WHOLE -> Profile.WHOLE;
          case FRACTION ->
              Profile.FRACTION
                  | (point
                      ? Profile.DECIMAL_POINT
                      : number.separator == 0 ? 0 : Profile.DECIMAL_COMMA);
          case GROUPED -> Profile.WHOLE | (point ? Profile.GROUPING_POINT : Profile.GROUPING_COMMA);
          case EITHER -> Profile.WHOLE | (point ? Profile.EITHER_POINT : Profile.EITHER_COMMA);
        };
    column.addDigits(number.wholeDigits(), number.scale());
    if (number.form != NumberText.Form.EITHER) {
      column.counts.sum += number.roughly();
    } else if (point) {
      column.counts.eitherPoint += number.roughly();
    } else {
      column.counts.eitherComma += number.roughly();
    }
    if (!number.hasFewDigits()) {
      marks |= number.fitsLong() ? 0 : Profile.BEYOND_LONG;
      marks |= column.has(Profile.BEYOND_DOUBLE) || number.fitsDouble() ? 0 : Profile.BEYOND_DOUBLE;
    }
    return marks;
  }

  private int dateMarks() {
    int marks =
        date.hasOffset ? Profile.ZONED_TIME : date.hasTime ? Profile.LOCAL_TIME : Profile.DATE;
    marks |= date.hasTime && date.isFinerThanMicros() ? Profile.BEYOND_MICROS : 0;
    marks |= date.shortYear ? Profile.SHORT_YEAR : 0;
    if (date.order == DateText.Order.NONE) {
      return marks;
    }
    return marks
        | (date.dotted ? Profile.DOTTED_DATE : 0)
        | (date.order == DateText.Order.DAY_FIRST
            ? Profile.DAY_FIRST
            : date.order == DateText.Order.MONTH_FIRST ? Profile.MONTH_FIRST : 0);
  }

  private static boolean isBoolean(byte[] bytes, int from, int to) {
    if ((bytes[to - 1] | 0x20) != 'e' || to - from > 5) {
      return false;
    }
    String word = new String(bytes, from, to - from, ISO_8859_1);
    return word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false");
  }
}

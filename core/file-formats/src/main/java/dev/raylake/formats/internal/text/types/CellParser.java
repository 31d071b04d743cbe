package dev.raylake.formats.internal.text.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.raylake.columnar.internal.cast.WideningAdvice;
import dev.raylake.columnar.internal.values.Bytes;
import dev.raylake.columnar.internal.values.DataType;
import dev.raylake.columnar.internal.values.Kind;
import dev.raylake.columnar.internal.values.LongValues;
import dev.raylake.columnar.internal.values.ScalarText;
import dev.raylake.columnar.internal.values.Scalars;
import dev.raylake.columnar.internal.values.ValueTrees;
import dev.raylake.columnar.internal.values.VariantJson;
import dev.raylake.formats.internal.text.input.BadRow;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns text into values of one primitive type, and refuses any that would change. Not thread-safe.
 */
public final class CellParser {
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(DataType.MAX_LONG_DIGITS + 1).toArray();

  private static final double[] DIVISORS = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

  private final DataType type;
  private final ValueFormat format;
  private final boolean declared;
  private final boolean truncated;
  private final boolean hexadecimal;
  private final Kind kind;

  /**
   * The longest fraction that a short number can have and surely fit, or -1 if none surely does.
   */
  private final int quickScale;

  private final NumberText number = new NumberText();
  private final DateText date = new DateText();

  /** A type that the user has {@code declared} may drop leading zeros, and round to a float. */
  public CellParser(DataType type, ValueFormat format, boolean declared, boolean truncated) {
    this(type, format, declared, truncated, false);
  }

  /**
   * With {@code hexadecimal}, that is how binary values are spelled. Otherwise they are the bytes
   * of their text.
   */
  public CellParser(
      DataType type, ValueFormat format, boolean declared, boolean truncated, boolean hexadecimal) {
    this.hexadecimal = hexadecimal && (type.kind() == Kind.BINARY || type.kind() == Kind.FIXED);
    this.type = type;
    this.format = format;
    this.declared = declared;
    this.truncated = truncated;
    this.kind = type.kind();
    boolean holdsEightDigits =
        kind == Kind.INT32
            || kind == Kind.INT64
            || kind == Kind.DOUBLE
            || (kind == Kind.DECIMAL
                && !type.isWideDecimal()
                && type.precision() - type.scale() >= 8);
    this.quickScale =
        !holdsEightDigits
            ? -1
            : format.decimal() == ',' ? 0 : kind == Kind.DOUBLE ? 7 : type.scale();
  }

  /** Returns whether the type takes a cell as it is, spaces and all. */
  boolean keepsText() {
    return type.kind() == Kind.STRING || (type.kind() == Kind.BINARY && !hexadecimal);
  }

  boolean isHexadecimal() {
    return hexadecimal;
  }

  /** Returns a leaf for {@link ValueTrees}, or null for nothing but spaces. */
  public @Nullable Object toScalar(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int from = Spaces.skip(bytes, 0, bytes.length);
    int to = Spaces.skipBack(bytes, from, bytes.length);
    if (keepsText()) {
      return new Bytes(bytes);
    } else if (from == to && !hexadecimal) {
      return null;
    } else if (type.isBytes()) {
      return new Bytes(toBytes(bytes, from, to));
    }
    return toLong(bytes, from, to);
  }

  /** Returns JSON as a variant for {@link ValueTrees}. */
  public static List<Bytes> toVariant(String json) {
    try {
      return VariantJson.parse(json);
    } catch (IllegalArgumentException e) {
      throw BadRow.of(
          BadRow.quoted(json) + " is no JSON that a variant can hold. " + e.getMessage() + ".");
    }
  }

  /**
   * Parses a wide decimal, a UUID or hexadecimal, with no spaces around it. Only the last may be
   * empty.
   */
  byte[] toBytes(byte[] bytes, int from, int to) {
    if (hexadecimal) {
      return fromHexadecimal(bytes, from, to);
    } else if (!type.isWideDecimal()) {
      return ((Bytes) standard(bytes, from, to)).array();
    }
    scanNumber(bytes, from, to);
    return ((BigInteger) exact(bytes, from, to)).toByteArray();
  }

  /**
   * Returns what {@link #toLong} would if that is quick to find, else {@link PlainValues#DECLINED}.
   */
  long toLongQuickly(byte[] bytes, int from, int to) {
    if (kind == Kind.DATE) {
      return PlainValues.day(bytes, from, to);
    }
    long plain = PlainValues.number(bytes, from, to);
    int scale = PlainValues.scale(plain);
    if (plain == PlainValues.DECLINED || scale > quickScale) {
      return PlainValues.DECLINED;
    }
    return kind == Kind.DOUBLE ? toDouble(plain) : toUnscaled(plain, type.scale());
  }

  /**
   * Does what {@link #toLongQuickly} does down a column, and returns the first row that it left.
   *
   * @param shift what to add to a row to get its place in {@code into}
   */
  int readQuickly(PlainRun run, int cell, int from, int to, long[] into, int shift) {
    long[] values = run.values;
    int end =
        kind == Kind.DATE ? run.days(cell, from, to) : run.numbers(cell, from, to, quickScale);
    if (kind == Kind.DATE) {
      System.arraycopy(values, from, into, shift + from, end - from);
    } else if (kind == Kind.DOUBLE) {
      toDoubles(values, from, end, into, shift);
    } else {
      toUnscaled(values, from, end, into, shift, type.scale());
    }
    return end;
  }

  private static void toDoubles(long[] plain, int from, int to, long[] into, int shift) {
    for (int row = from; row < to; row++) {
      into[shift + row] = toDouble(plain[row]);
    }
  }

  private static void toUnscaled(
      long[] plain, int from, int to, long[] into, int shift, int scale) {
    for (int row = from; row < to; row++) {
      into[shift + row] = toUnscaled(plain[row], scale);
    }
  }

  private static long toDouble(long plain) {
    // A cast would make each division wait for the one before. The last bits of 2^52 count ones.
    double digits =
        Double.longBitsToDouble(Double.doubleToRawLongBits(0x1p52) | PlainValues.digits(plain))
            - 0x1p52;
    return Double.doubleToRawLongBits(digits / DIVISORS[PlainValues.scale(plain)]);
  }

  private static long toUnscaled(long plain, int scale) {
    return PlainValues.digits(plain) * POWERS[scale - PlainValues.scale(plain)];
  }

  /** Parses a value of {@link LongValues}, which is not empty and has no spaces around it. */
  long toLong(byte[] bytes, int from, int to) {
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64 -> integer(bytes, from, to);
      case FLOAT, DOUBLE -> Double.doubleToRawLongBits(floating(bytes, from, to));
      case DECIMAL -> decimal(bytes, from, to);
      case DATE -> day(bytes, from, to);
      case TIMESTAMP, TIMESTAMP_NTZ -> timestamp(bytes, from, to);
      case BOOLEAN -> truth(bytes, from, to);
      case TIME -> time(bytes, from, to);
      default -> (Long) standard(bytes, from, to);
    };
  }

  private byte[] fromHexadecimal(byte[] bytes, int from, int to) {
    if (kind == Kind.FIXED && to - from != 2 * type.precision()) {
      throw misfit(bytes, from, to);
    }
    try {
      return HexFormat.of().parseHex(new String(bytes, from, to - from, ISO_8859_1));
    } catch (IllegalArgumentException e) {
      throw BadRow.of(
          text(bytes, from, to) + " is not hexadecimal, as the binary values of an export are.");
    }
  }

  private Object standard(byte[] bytes, int from, int to) {
    return ScalarText.parse(type, new String(bytes, from, to - from, UTF_8))
        .orElseThrow(() -> misfit(bytes, from, to));
  }

  private void scanNumber(byte[] bytes, int from, int to) {
    if (!number.scan(bytes, from, to)) {
      throw misfit(bytes, from, to);
    } else if (number.prefixed || number.bareExponent || number.separator != 0) {
      applySpelling(bytes, from, to);
    }
  }

  private void applySpelling(byte[] bytes, int from, int to) {
    boolean isDecimal = number.separator == format.decimal();
    boolean whole =
        number.form == NumberText.Form.WHOLE || (!type.kind().isFloating() && type.scale() == 0);
    if (whole && (number.prefixed || number.bareExponent) && !declared) {
      throw BadRow.of(
          text(bytes, from, to)
              + " looks like a code, which would change as "
              + type
              + ". If it is just a number, give the column that type yourself (columnType, --column-type).");
    } else if (number.form == NumberText.Form.EITHER && format.decimal() == 0) {
      throw BadRow.fatal(
          text(bytes, from, to)
              + " could have a decimal or a thousands separator, and the other values do not settle it. Name the decimal separator (decimalSeparator, --decimal point or --decimal comma).");
    } else if (number.form == NumberText.Form.EITHER && !isDecimal) {
      number.ungroup();
    } else if (format.decimal() != 0
        && number.separator != 0
        && isDecimal == (number.form == NumberText.Form.GROUPED)) {
      throw misfit(bytes, from, to);
    }
  }

  private long integer(byte[] bytes, int from, int to) {
    scanNumber(bytes, from, to);
    long value = number.unscaled();
    int spare = Long.SIZE - type.kind().bits();
    return number.isShort() && number.scale() == 0 && value << spare >> spare == value
        ? value
        : (Long) exact(bytes, from, to);
  }

  private long decimal(byte[] bytes, int from, int to) {
    scanNumber(bytes, from, to);
    return number.isShort()
            && number.scale() <= type.scale()
            && number.wholeDigits() <= type.precision() - type.scale()
        ? number.unscaled() * POWERS[type.scale() - number.scale()]
        : (Long) exact(bytes, from, to);
  }

  private Object exact(byte[] bytes, int from, int to) {
    try {
      return Scalars.fromDecimal(type, number.toDecimal());
    } catch (ArithmeticException e) {
      throw needsWiderType(bytes, from, to);
    }
  }

  private double floating(byte[] bytes, int from, int to) {
    Double special = bytes[to - 1] > '9' ? NumberText.special(bytes, from, to) : null;
    if (special != null) {
      return special;
    }
    scanNumber(bytes, from, to);
    if (type.kind() == Kind.DOUBLE && number.hasFewDigits()) {
      return number.toDouble();
    }
    double value = type.kind() == Kind.FLOAT ? number.toFloat() : number.toDouble();
    if (!Double.isFinite(value)
        || !(declared
            || (type.kind() == Kind.DOUBLE && number.fitsDouble())
            || number.agreesWith(value)
            || (type.kind() == Kind.FLOAT && number.spells((float) value)))) {
      throw needsWiderType(bytes, from, to);
    }
    return value;
  }

  private long scanDay(byte[] bytes, int from, int to) {
    if (!date.scan(bytes, from, to)) {
      throw misfit(bytes, from, to);
    } else if (date.shortYear && !format.shortYears()) {
      throw BadRow.of(
          text(bytes, from, to)
              + " has a year of two digits. To read it as 1969 to 2068, name the order (dateOrder, --date-order dmy or --date-order mdy).");
    } else if (date.order == DateText.Order.NONE) {
      return date.epochDay(false);
    }
    DateText.Order order = date.order == DateText.Order.EITHER ? format.order() : date.order;
    if (order == DateText.Order.EITHER) {
      throw BadRow.fatal(
          text(bytes, from, to)
              + " could have the day or the month first, and the other dates do not settle it. Name the order (dateOrder, --date-order dmy or --date-order mdy).");
    } else if (format.order() != DateText.Order.EITHER && order != format.order()) {
      throw misfit(bytes, from, to);
    }
    return date.epochDay(order == DateText.Order.MONTH_FIRST);
  }

  private long day(byte[] bytes, int from, int to) {
    long day = scanDay(bytes, from, to);
    if (date.nanoOfDay != 0 || date.offsetSeconds != 0) {
      throw doesNotFit(bytes, from, to);
    }
    return day;
  }

  private long timestamp(byte[] bytes, int from, int to) {
    long seconds = scanDay(bytes, from, to) * 86_400 - date.offsetSeconds;
    long perSecond = type.unitsPerSecond();
    boolean fits = (!date.hasOffset || type.kind() == Kind.TIMESTAMP);
    if (!fits) {
      throw doesNotFit(bytes, from, to);
    } else if (Math.abs(seconds) >= Long.MAX_VALUE / perSecond - 86_400
        || (date.isFinerThanMicros() && type.precision() != DataType.NANOS && !truncated)) {
      throw tooFine(bytes, from, to);
    }
    return seconds * perSecond + date.nanoOfDay / (1_000_000_000 / perSecond);
  }

  private long time(byte[] bytes, int from, int to) {
    long nanos =
        (Long)
            ScalarText.parse(
                    DataType.of(Kind.TIME, DataType.NANOS),
                    new String(bytes, from, to - from, UTF_8))
                .orElseThrow(() -> misfit(bytes, from, to));
    long perUnit = 1_000_000_000 / type.unitsPerSecond();
    if (nanos % perUnit != 0 && !truncated) {
      throw tooFine(bytes, from, to);
    }
    return nanos / perUnit;
  }

  private static BadRow tooFine(byte[] bytes, int from, int to) {
    return BadRow.of(
        text(bytes, from, to)
            + " is in a column with times finer than the microseconds that a table holds. To round such values down, allow truncation (truncateTimestamps, --truncate-timestamps).");
  }

  private long truth(byte[] bytes, int from, int to) {
    return switch (new String(bytes, from, to - from, ISO_8859_1).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> 1;
      case "false", "f", "no", "n", "0" -> 0;
      default -> throw misfit(bytes, from, to);
    };
  }

  private BadRow misfit(byte[] bytes, int from, int to) {
    return BadRow.of(text(bytes, from, to) + " is not a valid " + type + ".");
  }

  /**
   * An inferred type fits all values, so an undeclared one that does not is the table's, and can be
   * widened.
   */
  private BadRow needsWiderType(byte[] bytes, int from, int to) {
    BadRow bad = doesNotFit(bytes, from, to);
    return declared
        ? bad
        : WideningAdvice.of(type, number.toDecimal()).map(bad::needing).orElse(bad);
  }

  private BadRow doesNotFit(byte[] bytes, int from, int to) {
    return BadRow.of(
        text(bytes, from, to) + " cannot be stored as " + type + " without changing it.");
  }

  private static String text(byte[] bytes, int from, int to) {
    return BadRow.quoted(new String(bytes, from, Math.min(to - from, 400), UTF_8));
  }
}

package dev.raylake.formats.internal.text.types;

import dev.raylake.columnar.internal.values.Column;
import dev.raylake.formats.internal.text.input.TextLimits;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the values of a column or field look like. The profiles of splits of a file add up to that
 * of the whole, in any grouping. The profile of a file has its columns as fields.
 */
public final class Profile implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final int TEXT = 1;
  public static final int SPACES = 1 << 1;
  public static final int BOOLEAN = 1 << 2;
  public static final int WHOLE = 1 << 3;
  public static final int FRACTION = 1 << 4;
  static final int NOT_FINITE = 1 << 5;
  public static final int DATE = 1 << 6;
  public static final int LOCAL_TIME = 1 << 7;
  public static final int ZONED_TIME = 1 << 8;
  public static final int OBJECT = 1 << 9;
  public static final int ARRAY = 1 << 10;

  /** The marks above, which say what a value is. Those below say how it is written. */
  public static final int KINDS = (1 << 11) - 1;

  static final int BEYOND_LONG = 1 << 11;
  static final int BEYOND_DOUBLE = 1 << 12;
  public static final int BEYOND_MICROS = 1 << 13;
  public static final int SHORT_YEAR = 1 << 14;
  public static final int DAY_FIRST = 1 << 15;
  public static final int MONTH_FIRST = 1 << 16;
  static final int DOTTED_DATE = 1 << 17;
  public static final int DECIMAL_POINT = 1 << 18;
  public static final int DECIMAL_COMMA = 1 << 19;
  public static final int GROUPING_POINT = 1 << 20;
  public static final int GROUPING_COMMA = 1 << 21;
  public static final int EITHER_POINT = 1 << 22;
  public static final int EITHER_COMMA = 1 << 23;

  /** The objects make no struct: they have too many keys, or keys that differ only by case. */
  public static final int NOT_STRUCT = 1 << 24;

  /** The header has a name for it. A column with neither name nor value is left out. */
  public static final int NAMED = 1 << 25;

  /** A number is text because of a leading zero or the like. */
  public static final int CODE = 1 << 26;

  /** A cell is MySQL's null, a backslash and an N. */
  public static final int ESCAPED_NULL = 1 << 27;

  public final String name;
  public final ValueCounts counts = new ValueCounts();
  public int marks;
  public int wholeDigits;
  public int scale;
  private final Map<String, Profile> fields = new LinkedHashMap<>();

  /** How many of the latest values in a row were text. */
  transient int textRun;

  private transient @Nullable Object lastOwner;

  public Profile(String name) {
    this.name = name;
  }

  /** Returns a text that is the same for names that differ only by case. */
  public static String key(String name) {
    return Column.fold(name);
  }

  public boolean has(int any) {
    return (marks & any) != 0;
  }

  /** Returns the field with this name in any case, and adds it if it is new. */
  public Profile field(String fieldName) {
    String key = key(fieldName);
    Profile field = fields.get(key);
    if (field == null) {
      field = new Profile(fieldName);
      fields.put(key, field);
    }
    return field;
  }

  /** Returns the field, or an empty profile. */
  public Profile find(String fieldName) {
    Profile field = fields.get(key(fieldName));
    return field == null ? new Profile(fieldName) : field;
  }

  /** Returns false if this JSON object has given the field a value already. */
  @SuppressWarnings("ReferenceEquality")
  public boolean claim(Object owner) {
    boolean first = lastOwner != owner;
    lastOwner = owner;
    return first;
  }

  public Profile element() {
    return field("element");
  }

  public Collection<Profile> fields() {
    return fields.values();
  }

  /** Leaves out a file's columns that have neither a name nor a value. */
  public void dropVoidColumns() {
    fields().removeIf(column -> !column.has(NAMED | (KINDS & ~SPACES)));
  }

  public void giveUpStruct() {
    marks |= NOT_STRUCT;
    fields.clear();
  }

  void addDigits(int whole, int fractional) {
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, fractional);
  }

  public void add(Profile other) {
    marks |= other.marks;
    counts.add(other.counts);
    addDigits(other.wholeDigits, other.scale);
    other.fields().forEach(field -> field(field.name).add(field));
    if (has(NOT_STRUCT) || (has(OBJECT) && fields.size() > TextLimits.STRUCT_FIELDS)) {
      giveUpStruct();
    }
  }

  /** Returns a copy that lacks some marks at every depth. */
  Profile without(int unwanted) {
    Profile copy = new Profile(name);
    copy.add(this);
    copy.clear(unwanted);
    return copy;
  }

  private void clear(int unwanted) {
    marks &= ~unwanted;
    fields().forEach(field -> field.clear(unwanted));
  }

  /** Returns the marks of this and of all fields at any depth. */
  public int allMarks() {
    return fields().stream().mapToInt(Profile::allMarks).reduce(marks, (a, b) -> a | b);
  }

  public int leafCount() {
    return Math.max(1, fields().stream().mapToInt(Profile::leafCount).sum());
  }
}

package dev.raylake.bench.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Draws the median times as bars with their spread, in SVG. Each case has its own scale. */
public final class Chart {
  private static final int LINE = 22;
  private static final int BARS_LEFT = 240;
  private static final int BARS_WIDTH = 230;
  private static final int COLUMN = 102;

  private final StringBuilder shapes = new StringBuilder();
  private int top = 4;

  private Chart() {}

  /** Writes further figures beside each bar, under these headings. */
  public static String svg(
      List<Measurement> all, List<String> headings, Function<Measurement, List<String>> figures) {
    Chart chart = new Chart();
    chart.endLine(headings);
    for (List<Measurement> group :
        all.stream()
            .collect(
                Collectors.groupingBy(Measurement::name, LinkedHashMap::new, Collectors.toList()))
            .values()) {
      double longest =
          group.stream()
              .filter(Measurement::finished)
              .mapToDouble(Measurement::slowest)
              .max()
              .orElse(1);
      chart.text(8, "font-weight='bold'", group.get(0).name());
      for (Measurement each : group) {
        chart.text(BARS_LEFT - 8, "text-anchor='end'", each.engine());
        if (each.finished()) {
          chart.bar(each, BARS_WIDTH / longest);
        }
        chart.endLine(figures.apply(each));
      }
      chart.top += LINE / 2;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>
        <title>Median seconds; shorter is better</title>
        <rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """,
        BARS_LEFT + BARS_WIDTH + COLUMN * headings.size() + 8,
        chart.top,
        chart.shapes);
  }

  private void bar(Measurement times, double scale) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<rect x='%d' y='%d' width='%.1f' height='16' fill='%s'/><path d='M%.1f %dH%.1f' stroke='black'/>",
            BARS_LEFT,
            top + 2,
            scale * times.median(),
            times.engine().equals(Measurement.OURS) ? "#0b6bcb" : "#9aa4af",
            BARS_LEFT + scale * times.fastest(),
            top + 10,
            BARS_LEFT + scale * times.slowest()));
  }

  private void text(int x, String style, String text) {
    if (!text.isEmpty()) {
      shapes.append("<text x='" + x + "' y='" + (top + 15) + "' " + style + ">" + text + "</text>");
    }
  }

  private void endLine(List<String> cells) {
    for (int i = 0; i < cells.size(); i++) {
      text(BARS_LEFT + BARS_WIDTH + COLUMN * (i + 1), "text-anchor='end'", cells.get(i));
    }
    shapes.append('\n');
    top += LINE;
  }
}

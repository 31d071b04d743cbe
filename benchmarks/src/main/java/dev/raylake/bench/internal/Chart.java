package dev.raylake.bench.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Draws the median times as bars, in SVG. Each case has its own scale. */
public final class Chart {
  private static final int LINE = 22;

  private Chart() {}

  public static String svg(List<Measurement> all) {
    StringBuilder shapes = new StringBuilder();
    int y = 4;
    for (List<Measurement> group :
        all.stream()
            .filter(each -> !each.seconds().isEmpty())
            .collect(
                Collectors.groupingBy(Measurement::name, LinkedHashMap::new, Collectors.toList()))
            .values()) {
      double longest = group.stream().mapToDouble(Measurement::median).max().orElse(1);
      shapes.append(
          String.format(
              Locale.ROOT,
              "<text x='8' y='%d' font-weight='bold'>%s</text>%n",
              y + 15,
              group.get(0).name()));
      for (Measurement each : group) {
        double width = 330 * each.median() / longest;
        shapes.append(
            String.format(
                Locale.ROOT,
                "<text x='242' y='%d' text-anchor='end'>%s</text><rect x='250' y='%d' width='%.1f' height='16' fill='%s'/><text x='%.1f' y='%d'>%.2f s</text>%n",
                y + 15,
                each.engine(),
                y + 2,
                width,
                each.engine().equals(Measurement.OURS) ? "#0b6bcb" : "#9aa4af",
                256 + width,
                y + 15,
                each.median()));
        y += LINE;
      }
      y += LINE / 2;
    }
    return "<svg xmlns='http://www.w3.org/2000/svg' width='650' height='"
        + y
        + "' font-family='sans-serif' font-size='13'>\n<title>Median seconds; shorter is better</title>\n<rect width='100%' height='100%' fill='white'/>\n"
        + shapes
        + "</svg>\n";
  }
}

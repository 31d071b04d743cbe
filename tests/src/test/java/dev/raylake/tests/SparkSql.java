package dev.raylake.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;

/** Runs one SQL statement for each line of input. Spark is on this JVM's class path alone. */
final class SparkSql {
  private SparkSql() {}

  public static void main(String[] arguments) throws Exception {
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    Object spark = builder.getClass().getMethod("getOrCreate").invoke(builder);
    BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String sql = statements.readLine(); sql != null; sql = statements.readLine()) {
      try {
        spark.getClass().getMethod("sql", String.class).invoke(spark, sql);
        System.out.println("answer: done");
      } catch (InvocationTargetException e) {
        System.out.println("answer: " + String.valueOf(e.getCause()).replace('\n', ' '));
      }
    }
    System.exit(0);
  }
}

package dev.raylake.bench.internal;

import static dev.raylake.bench.internal.Target.Format.DELTA;

import dev.raylake.Dataset;
import dev.raylake.LakeTable;
import dev.raylake.Raylake;
import dev.raylake.api.Expr;
import dev.raylake.api.WriteSummary;
import dev.raylake.delta.DeltaWriteOptions;
import dev.raylake.expressions.internal.sql.SqlParser;
import dev.raylake.storage.internal.Location;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The cases that merge into a Delta table, or delete from it. */
final class ChangeCases {
  static final String VECTORS = "delta.enableDeletionVectors";
  static final String FEED = "delta.enableChangeDataFeed";

  private ChangeCases() {}

  private static Consumer<Target> populate(Bench bench, String source, Set<String> features) {
    DeltaWriteOptions.Builder options = DeltaWriteOptions.builder();
    features.forEach(property -> options.tableProperty(property, "true"));
    return target ->
        bench.lake.readParquet(source).writeDelta(target.place().toString(), options.build());
  }

  private static LakeTable table(Target target) {
    return target.lake().deltaTable(target.place().toString());
  }

  /**
   * A merge of 1% of the rows: those of the lowest part keys, which are in every file. A third of
   * them delete their match, a third have a new key and are inserted, and a third update their
   * match.
   */
  record OnePercent(String changes, Map<String, Long> expected) {
    static OnePercent of(Bench bench) {
      Dataset all = bench.lake.readParquet(bench.lineitem());
      Expr changed = Expr.col("l_partkey").le(Math.max(3, all.count() / 3000));
      String changes =
          bench.input(
              "merge",
              () ->
                  all.filter(changed)
                      .withColumn(
                          "l_orderkey",
                          SqlParser.expression("if(l_partkey % 3 = 1, -l_orderkey, l_orderkey)"))
                      .withColumn("l_shipdate", SqlParser.expression("date_add(l_shipdate, 1)")));
      Dataset kept = all.filter(changed.not().or(SqlParser.expression("l_partkey % 3 = 1")));
      Dataset written =
          bench.lake.readParquet(changes).filter(SqlParser.expression("l_partkey % 3 <> 0"));
      return new OnePercent(changes, Checksums.of(kept.union(written)));
    }

    WriteSummary mergeInto(Raylake lake, Location table) {
      return lake.deltaTable(table.toString())
          .merge(
              lake.readParquet(changes),
              "t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber")
          .whenMatched("s.l_partkey % 3 = 0")
          .delete()
          .whenMatched()
          .updateAll()
          .whenNotMatched()
          .insertAll()
          .execute();
    }
  }

  static void merge(Bench bench, Set<String> features, Peer... peers) {
    OnePercent merge = OnePercent.of(bench);
    bench.warm(
        new Bench.Work(
            DELTA,
            populate(bench, bench.lineitem(), features),
            target -> merge.mergeInto(bench.lake, target.place()),
            merge.expected),
        new PeerRuns(
            bench,
            bench.lineitem(),
            merge.expected,
            features.contains(VECTORS)
                ? List.of("--merge", merge.changes, "--vectors")
                : List.of("--merge", merge.changes),
            peers));
  }

  /** Deletes the thirty or so rows of one part, which are in most files. */
  static void deleteWithVectors(Bench bench) {
    Expr gone = Expr.col("l_partkey").eq(1);
    bench.warm(
        new Bench.Work(
            DELTA,
            populate(bench, bench.lineitem(), Set.of(VECTORS)),
            target -> table(target).delete(gone),
            Checksums.of(bench.lake.readParquet(bench.lineitem()).filter(gone.not()))));
  }

  /**
   * Merges twenty million random text keys for each unit of scale into a table of as many, which
   * has half of them. No key range rules a file out.
   */
  static void mergeTextKeys(Bench bench) {
    long half = (long) (bench.settings.scale() * 1e7);
    String before = bench.input("text-keys", () -> textKeys(bench, 0, 2 * half));
    String changes = bench.input("text-key-changes", () -> textKeys(bench, half, 2 * half));
    bench.warm(
        new Bench.Work(
            DELTA,
            populate(bench, before, Set.of()),
            target ->
                table(target)
                    .merge(bench.lake.readParquet(changes), "t.key = s.key")
                    .whenMatched()
                    .updateAll()
                    .whenNotMatched()
                    .insertAll()
                    .execute(),
            Checksums.of(textKeys(bench, 0, half).union(bench.lake.readParquet(changes)))));
  }

  /**
   * Returns the hashes of so many numbers from {@code first} on, each with its place among them.
   */
  private static Dataset textKeys(Bench bench, long first, long count) {
    return bench
        .lake
        .range(count)
        .withColumn("key", SqlParser.expression("md5(CAST(id + " + first + " AS STRING))"));
  }
}

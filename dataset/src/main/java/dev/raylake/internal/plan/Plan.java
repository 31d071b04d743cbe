package dev.raylake.internal.plan;

import dev.raylake.api.Datasource;
import dev.raylake.api.ReadTask;
import dev.raylake.files.internal.arrow.ArrowTypes;
import dev.raylake.files.internal.model.Column;
import dev.raylake.files.internal.scan.TableScan;
import dev.raylake.files.internal.scan.TableSource;
import dev.raylake.internal.ray.TaskRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source and the steps that follow it, fused into one task for each share of the source.
 *
 * @param columns what comes out of the last step, if that is known without running it
 */
public record Plan(Datasource source, List<Step> steps, Optional<List<Column>> columns) {

  public static Plan of(Datasource source) {
    return new Plan(source, List.of(), source.schema().map(ArrowTypes::toColumns));
  }

  /** Adds a step, and refuses one that cannot apply to the columns that are known. */
  public Plan then(Step step) {
    boolean namesHold =
        steps.stream()
            .allMatch(before -> before instanceof Step.Select || before instanceof Step.Where);
    Datasource pruned =
        source instanceof TableSource table && step instanceof Step.Where where && namesHold
            ? table.skippingAllBut(where.condition())
            : source;
    return new Plan(
        pruned,
        Stream.concat(steps.stream(), Stream.of(step)).toList(),
        columns.flatMap(step::columns));
  }

  /** Returns the table whose present state the rows come from, if there is one. */
  public Optional<TableScan> readAsNewest() {
    return source instanceof Shuffle shuffle
        ? shuffle.input().readAsNewest()
        : source instanceof TableSource table ? table.readAsNewest() : Optional.empty();
  }

  /** Returns the tasks, each with at least so many source rows where the source knows them. */
  public List<Pipeline> tasks(TaskRunner runner, long minRows) {
    List<Step> started = steps.stream().map(step -> step.start(runner)).toList();
    List<List<ReadTask>> groups = new ArrayList<>();
    long rowsInLast = minRows;
    for (ReadTask read :
        source instanceof Shuffle shuffle
            ? shuffle.plan(runner)
            : source.plan(runner.parallelism())) {
      if (rowsInLast >= minRows) {
        groups.add(new ArrayList<>());
        rowsInLast = 0;
      }
      groups.get(groups.size() - 1).add(read);
      rowsInLast += minRows == 0 ? 0 : read.rowCount().orElse(minRows);
    }
    if (rowsInLast < minRows && groups.size() > 1) {
      List<ReadTask> rest = groups.remove(groups.size() - 1);
      groups.get(groups.size() - 1).addAll(rest);
    }
    return groups.stream().map(reads -> new Pipeline(reads, started)).toList();
  }
}

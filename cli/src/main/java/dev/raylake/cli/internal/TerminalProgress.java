package dev.raylake.cli.internal;

import dev.raylake.ProgressListener;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a write's tasks as a bar on standard error. */
final class TerminalProgress implements ProgressListener {
  private @Nullable ProgressBar bar;

  @Override
  public void onProgress(int tasksDone, int tasks, long rows) {
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setConsumer(new me.tongfei.progressbar.ConsoleProgressBarConsumer(System.err))
              .setTaskName("Tasks")
              .setStyle(ProgressBarStyle.ASCII)
              .setInitialMax(tasks)
              .setUpdateIntervalMillis(200)
              .clearDisplayOnFinish()
              .build();
    }
    bar.stepTo(tasksDone).setExtraMessage(Output.count(rows, "row"));
    if (tasksDone == tasks) {
      bar.close();
      bar = null;
    }
  }
}

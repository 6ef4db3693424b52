//! The progress bar of every long command.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` steps on standard error. It is drawn only on a terminal, and clears when dropped.
pub fn bar(label: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent:>3}%, {eta} left  {wide_msg}");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// Prints a line above the bar, and also when there is no terminal.
pub fn log(bar: &ProgressBar, line: &str) {
    bar.suspend(|| eprintln!("{line}"));
}

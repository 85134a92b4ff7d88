//! Counting passed and failed tests from what a test program printed.

use std::fmt;
use std::iter::Sum;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::process::Transcript;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
}

impl Tally {
    /// Reads Godot's "3 passed, 1 failed" and Cargo's "test result: ok. 3 passed; 1 failed; ...".
    fn parse(line: &str) -> Option<Self> {
        let counts = match line.strip_prefix("test result: ") {
            Some(result) => result.split_once(". ")?.1,
            None => line,
        };
        let mut parts = counts.split([',', ';']);
        let mut count = |word| parts.next()?.strip_suffix(word)?.trim().parse().ok();
        Some(Self { passed: count("passed")?, failed: count("failed")? })
    }

    /// The sum of the totals that a run printed.
    pub fn printed_in(transcript: &Transcript) -> Result<Self> {
        let mut totals = transcript.lines.iter().filter_map(|line| Self::parse(line)).peekable();
        totals.peek().context("it ended without its \"N passed, N failed\" line")?;
        Ok(totals.sum())
    }

    /// What a run printed, with at least one failure if anything else about it went wrong.
    pub fn judge(suite: &str, transcript: &Transcript) -> Self {
        let printed = Self::printed_in(transcript);
        let mut tally = printed.as_ref().copied().unwrap_or_default();
        if let Err(error) = transcript.ensure_clean().and(printed) {
            println!("FAIL {suite}: {error}");
            tally.failed = tally.failed.max(1);
        }
        tally
    }

    pub fn is_success(self) -> bool {
        self.passed > 0 && self.failed == 0
    }
}

/// Prints each suite's tally, and their total last.
pub fn conclude(suites: Vec<(impl fmt::Display, Tally)>) -> ExitCode {
    println!();
    for (suite, tally) in &suites {
        println!("{suite:>13}: {tally}");
    }
    let total: Tally = suites.into_iter().map(|(_, tally)| tally).sum();
    println!("{total}");
    if total.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies
            .fold(Self::default(), |a, b| Self { passed: a.passed + b.passed, failed: a.failed + b.failed })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;
    use std::time::Duration;

    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    fn judge(script: &str, limit: Duration) -> (u32, u32) {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]);
        let tally = Tally::judge("example", &Transcript::record(shell, limit, |_| ()).unwrap());
        (tally.passed, tally.failed)
    }

    #[test]
    fn totals_are_summed() {
        let script = "echo '3 passed, 0 failed'; echo 'test result: FAILED. 4 passed; 2 failed; 0 ignored'";
        assert_eq!(judge(script, AMPLE), (7, 2));
    }

    #[test]
    fn an_error_line_fails_a_run_that_otherwise_passed() {
        assert_eq!(judge("echo '3 passed, 0 failed'; echo 'SCRIPT ERROR: null' >&2", AMPLE), (3, 1));
    }

    #[test]
    fn a_bad_exit_fails_a_run_that_otherwise_passed() {
        assert_eq!(judge("echo '3 passed, 0 failed'; exit 134", AMPLE), (3, 1));
    }

    #[test]
    fn a_run_without_a_total_fails() {
        assert_eq!(judge("echo 'PASS stairs'", AMPLE), (0, 1));
    }

    #[test]
    fn a_run_that_hangs_is_stopped_and_fails() {
        assert_eq!(judge("exec sleep 600", Duration::from_millis(50)), (0, 1));
    }
}

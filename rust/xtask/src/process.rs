//! Running other programs.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};

/// Runs a program on our own terminal.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// Runs a program quietly and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let Output { status, stdout, stderr } = command.output().with_context(|| cannot_start(command))?;
    ensure!(
        status.success(),
        "`{}` failed ({status})\n{}",
        describe(command),
        String::from_utf8_lossy(&stderr)
    );
    Ok(String::from_utf8_lossy(&stdout).into_owned())
}

/// Makes a program look in `folder` first for the programs that it starts.
pub fn prepend_path(command: &mut Command, folder: &Path) -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&path)))?);
    Ok(())
}

/// What a program printed, on both streams, and how it ended.
pub struct Transcript {
    pub lines: Vec<String>,
    /// `None` if it ran out of time and was stopped.
    pub status: Option<ExitStatus>,
}

impl Transcript {
    /// Runs a program for at most `limit`, and hands each line to `on_line` as it arrives.
    pub fn record(mut command: Command, limit: Duration, on_line: impl Fn(&str)) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let mut child = command.spawn().with_context(|| cannot_start(&command))?;
        // The command holds the pipe's writing end, and the reader waits until that is closed.
        drop(command);

        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });

        let deadline = Instant::now() + limit;
        let mut lines = Vec::new();
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            match receiver.recv_timeout(time_left) {
                Ok(line) => {
                    on_line(&line);
                    lines.push(line);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Self { lines, status: Some(child.wait()?) });
                }
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        child.kill()?;
        child.wait()?;
        Ok(Self { lines, status: None })
    }

    /// Godot exits with 0 after an engine error, a script error or a Rust panic, so its lines count too.
    pub fn ensure_clean(&self) -> Result<()> {
        let Some(status) = self.status else { bail!("it ran out of time and was stopped") };
        if let Some(line) = self.lines.iter().find(|line| line.contains("ERROR:")) {
            bail!("it printed `{line}`");
        }
        ensure!(status.success(), "it ended with {status}");
        Ok(())
    }

    /// Like `ensure_clean`, for a run whose lines were not shown as they arrived.
    pub fn ensure_clean_or_show(&self) -> Result<()> {
        self.ensure_clean().inspect_err(|_| eprintln!("{}", self.lines.join("\n")))
    }
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

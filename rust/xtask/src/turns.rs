//! Runs programs in short turns, so that a change in the machine's speed affects all of them alike.

use std::io::{self, BufRead, BufReader, Lines, PipeReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::Result;

use crate::process::Transcript;

/// A program prints this, and then waits for a line of input.
const WAITING: &str = "WAITING";

struct Player {
    child: Child,
    output: Lines<BufReader<PipeReader>>,
    transcript: Transcript,
}

impl Player {
    fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command holds the pipe's writing end.
        drop(command);
        let transcript = Transcript { lines: Vec::new(), status: None };
        let mut player = Self { child, output: BufReader::new(reader).lines(), transcript };
        player.finish_turn()?;
        Ok(player)
    }

    fn finish_turn(&mut self) -> Result<()> {
        for line in &mut self.output {
            match line? {
                line if line == WAITING => return Ok(()),
                line => self.transcript.lines.push(line),
            }
        }
        self.transcript.status = Some(self.child.wait()?);
        Ok(())
    }
}

/// Only one runs at any time.
pub fn run(commands: impl IntoIterator<Item = Command>) -> Result<Vec<Transcript>> {
    let mut players: Vec<Player> = commands.into_iter().map(Player::start).collect::<Result<_>>()?;
    while players.iter().any(|player| player.transcript.status.is_none()) {
        for player in players.iter_mut().filter(|player| player.transcript.status.is_none()) {
            player.child.stdin.iter_mut().try_for_each(|input| writeln!(input))?;
            player.finish_turn()?;
        }
    }
    Ok(players.into_iter().map(|player| player.transcript).collect())
}

//! `RustCharacterRecorder`: records what a character is told to do, and plays it back.

use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::recording::{DELTAS, MOST_FRAMES, Recording, Replay};

use crate::busy::{self, Busy};
use crate::controller::{ControlOverride, RustCharacterController};
use crate::problems::Problems;
use crate::ron_resource::{RustCharacterRon, save_text};

enum Job {
    Recording(Recording),
    Playing(Replay),
}

/// Records the intents of the controller that it is a child of, and plays them back: for ghosts, bug reports
/// and scripted tours. It moves the same way again as long as the level and the settings are the same.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterRecorder {
    /// What `play` plays: a `.ron` file, or what was last recorded.
    #[export]
    recording: Option<Gd<RustCharacterRon>>,
    /// Plays on its first physics tick.
    #[export]
    autoplay: bool,
    /// Starts again at the end, in place of emitting `finished`.
    #[export]
    looping: bool,
    job: Option<(Job, ControlOverride)>,
    /// Tells a job from one that a signal handler has put in its place.
    jobs_ended: u64,
    has_ticked: bool,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl RustCharacterRecorder {
    /// Emitted when the recording has played to its end, and the character is its own again.
    #[signal]
    fn finished();

    /// Saves the character's state, and records from the next tick until `stop`.
    #[func]
    fn record(&mut self) -> Error {
        let Some(mut character) = self.free_character() else { return Error::ERR_UNCONFIGURED };
        let start = busy::run_let_go(self, || character.bind_mut().save_state()).hex_encode().to_string();
        self.job = Some((
            Job::Recording(Recording::starting_at(start)),
            character.bind_mut().override_control(true),
        ));
        Error::OK
    }

    /// Puts the character as it was when `recording` began, and plays that in place of the player's input.
    #[func]
    fn play(&mut self) -> Error {
        let Some(mut character) = self.free_character() else { return Error::ERR_UNCONFIGURED };
        let recording = match self.read() {
            Ok(recording) => recording,
            Err(problem) => {
                self.report(format!("nothing was played. {problem}."));
                return Error::ERR_INVALID_DATA;
            }
        };
        if !recording.start.is_empty() {
            let start = GString::from(&recording.start).hex_decode();
            let loaded = busy::run_let_go(self, || character.bind_mut().load_state(start));
            if loaded != Error::OK {
                return loaded;
            }
        }
        self.job = Some((Job::Playing(Replay::of(recording)), character.bind_mut().override_control(false)));
        Error::OK
    }

    /// Stops playing, or stops recording and puts the result into `recording`.
    #[func]
    fn stop(&mut self) {
        let (Some((job, control)), Some(mut character)) = (self.job.take(), self.character()) else { return };
        self.jobs_ended += 1;
        character.bind_mut().restore_control(control);
        match job {
            Job::Playing(_) => character.bind_mut().clear_intent(),
            Job::Recording(recording) => {
                let mut file = RustCharacterRon::new_gd();
                file.bind_mut().text = GString::from(&recording.to_text().unwrap_or_default());
                self.recording = Some(file);
            }
        }
    }

    /// Writes `recording` to a `.ron` file. Call `stop` first.
    #[func]
    fn save_recording(&self, path: GString) -> Error {
        let Some(recording) = &self.recording else { return Error::ERR_UNCONFIGURED };
        save_text(&recording.bind().text, &path)
    }

    /// Whether it is between `record` and `stop`.
    #[func]
    fn is_recording(&self) -> bool {
        matches!(self.job, Some((Job::Recording(_), _)))
    }

    /// Whether it is playing.
    #[func]
    fn is_playing(&self) -> bool {
        matches!(self.job, Some((Job::Playing(_), _)))
    }
}

#[godot_api]
impl INode for RustCharacterRecorder {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::POST_ENTER_TREE => self.base_mut().set_physics_process(true),
            NodeNotification::EXIT_TREE => self.stop(),
            NodeNotification::PHYSICS_PROCESS => {
                if !std::mem::replace(&mut self.has_ticked, true) && self.autoplay && self.job.is_none() {
                    self.play();
                }
                let dt = self.base().get_physics_process_delta_time() as f32;
                if let Some(character) = self.character().filter(|_| DELTAS.contains(&dt)) {
                    self.tick(character, dt);
                }
            }
            _ => {}
        }
    }
}

impl RustCharacterRecorder {
    /// The character's signals may start or stop a job in the middle of this.
    fn tick(&mut self, mut character: Gd<RustCharacterController>, dt: f32) {
        let jobs_ended = self.jobs_ended;
        match &mut self.job {
            Some((Job::Recording(_), _)) => {
                let input = busy::run_let_go(self, || character.bind_mut().step_local(dt, |intent| intent));
                let job = self.job.as_mut().filter(|_| self.jobs_ended == jobs_ended);
                let Some((Job::Recording(recording), _)) = job else { return };
                recording.add(input, dt);
                if recording.is_full() {
                    self.stop();
                    self.report(format!(
                        "it stopped after {MOST_FRAMES} changes of intent. Record in parts."
                    ));
                }
            }
            Some((Job::Playing(replay), _)) => {
                for (input, dt) in replay.advance(dt) {
                    if self.jobs_ended == jobs_ended {
                        busy::run_let_go(self, || character.bind_mut().step_remote(&input, dt));
                    }
                }
                if matches!(&self.job, Some((Job::Playing(replay), _)) if replay.is_over()) {
                    self.finish();
                }
            }
            None => {}
        }
    }

    fn finish(&mut self) {
        if self.looping {
            self.play();
        } else {
            self.stop();
            // Later, so that a handler may free the ghost.
            self.base_mut().call_deferred("emit_signal", vslice![StringName::from("finished")]);
        }
    }

    fn read(&self) -> Result<Recording, String> {
        let file = self.recording.as_ref().ok_or("Assign a `recording`, or call `record` first")?;
        let recording = Recording::parse(&file.bind().text.to_string()).and_then(|recording| {
            let is_hex =
                recording.start.len() % 2 == 0 && recording.start.bytes().all(|c| c.is_ascii_hexdigit());
            is_hex.then_some(recording).ok_or("`start`: it is not hexadecimal".to_owned())
        });
        recording.map_err(|problem| format!("Correct \"{}\", {problem}", file.get_path()))
    }

    fn character(&self) -> Option<Gd<RustCharacterController>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// The character, with any earlier job stopped, unless something else steps it.
    fn free_character(&mut self) -> Option<Gd<RustCharacterController>> {
        self.stop();
        let character =
            self.character().filter(|character| character.is_inside_tree() && character.bind().auto_step);
        if character.is_none() {
            self.report("it did nothing. Put it under a RustCharacterController that is in the tree, with `auto_step` on.");
        }
        character
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

//! Fills an analysis with its stances and the clips of its states, with a stand-in for whatever the model lacks.

use super::analysis::Analysis;
use super::blends::{measure_blends, unmeasured_column};
use super::clip::Clip;
use super::clip_cache::ClipCache;
use super::gait::MeasuredGait;
use super::jump::JumpAnalyser;
use super::profile::Profile;
use super::roles::{CROUCHED, ClipRole, Heading, Pace, STANDING, gait_role, stance_role};
use super::segment::{Segment, keep_on_ground, loop_in_place};
use super::stride::FootPaths;
use crate::animation::math::lowest_by;
use crate::animation::rig::{Pose, Skeleton};
use crate::animation::runtime::{ClipId, Column, Gait, Looping, PACES, Stance};

/// A crouched walk whose head is this many times as high as the crouched idle's is lowered in code.
const SHALLOW_CROUCH: f32 = 1.2;

pub struct StanceBuilder<'a> {
    pub analysis: Analysis,
    pub clips: &'a ClipCache<'a>,
    pub body: JumpAnalyser<'a>,
    pub profile: &'a Profile,
}

impl<'a> StanceBuilder<'a> {
    fn skeleton(&self) -> &'a Skeleton {
        self.body.standing.skeleton
    }

    fn clip_of(&self, role: &str) -> Option<(usize, Clip)> {
        self.analysis.roles.get(role).map(|&index| (index, self.clips.clip(index).clone()))
    }

    fn add(&mut self, name: String, segment: Segment) -> ClipId {
        self.analysis.segments.push((name, segment));
        ClipId(self.analysis.segments.len() - 1)
    }

    fn added(&self, clip: ClipId) -> &Clip {
        &self.analysis.segments[clip.0].1.clip
    }

    fn guess(&mut self, role: &str, stand_in: &str) {
        self.analysis.guesses.push(format!("no {role} clip: {stand_in}"));
    }

    fn measure(&mut self, stance: &str, pace: Pace, heading: Heading) -> Option<MeasuredGait> {
        let role = gait_role(stance, pace, heading);
        let source = *self.analysis.roles.get(&role)?;
        let mut gait =
            MeasuredGait::new(self.skeleton(), self.body.rig, self.clips, source, heading, Some(pace));
        gait.hold_to(heading);
        if gait.is_frozen(self.body.rig) {
            let name = &self.clips.source.clips()[source].name;
            self.analysis.problems.push(format!(
                "the clip \"{name}\" hardly moves, so the character glides. Give the role {role} another in clip_names."
            ));
        }
        let named = self.profile.speeds.get(&ClipRole(role.clone())).map(|&speed| speed.into());
        let stated = self.clips.source.stated_speed(source);
        if !gait.shows_travel && named.or(stated).is_none() {
            self.analysis
                .guesses
                .push(format!("the feet do not show the speed of {role}: it is an estimate"));
        }
        gait.take_speed(named, stated);
        self.analysis.speeds.insert(role, gait.velocity.length());
        Some(gait)
    }

    fn prepare(&mut self, role: String, gait: &MeasuredGait) -> Gait {
        let (gait, segment) =
            gait.prepare(ClipId(self.analysis.segments.len()), self.skeleton(), self.body.rig);
        self.add(role, segment);
        gait
    }

    /// A column for forward, one for back, and one for each other heading that has a clip.
    fn columns(&mut self, stance: &str) -> Vec<Column> {
        let forward = Pace::ALL.map(|pace| self.measure(stance, pace, Heading::FORWARD));
        let mut own: Vec<(Heading, [Option<Gait>; PACES])> = Vec::new();
        for heading in Heading::all() {
            let gaits = Pace::ALL.map(|pace| {
                let ahead = forward[pace as usize].as_ref();
                let gait = match heading {
                    Heading::FORWARD => ahead.cloned(),
                    Heading::BACK => self.measure(stance, pace, heading).or_else(|| {
                        let runs = forward[Pace::Run as usize].is_some();
                        ahead.filter(|_| pace != Pace::Sprint || !runs).map(MeasuredGait::played_backwards)
                    }),
                    _ => self.measure(stance, pace, heading),
                };
                gait.map(|gait| self.prepare(gait_role(stance, pace, heading), &gait))
            });
            own.push((heading, gaits));
        }
        let gaits_of =
            |heading: Heading| own.iter().find(|column| column.0 == heading).map(|column| &column.1);
        let column = |(heading, gaits): &(Heading, [Option<Gait>; PACES])| {
            gaits.iter().flatten().next()?;
            // A missing walk or run borrows the one that goes straight, and the hips turn to make up the angle.
            let straight =
                gaits_of(if heading.direction().y < -0.5 { Heading::BACK } else { Heading::FORWARD })?;
            let borrowed = |pace: usize| straight[pace].as_ref().filter(|_| pace != Pace::Sprint as usize);
            let at = |pace: usize| gaits[pace].as_ref().or(borrowed(pace));
            let nearest = |pace: usize| (0..=pace).rev().chain(pace..PACES).find_map(at).cloned();
            Some(unmeasured_column(*heading, [nearest(0)?, nearest(1)?, nearest(2)?]))
        };
        if forward.iter().all(Option::is_none) { Vec::new() } else { own.iter().filter_map(column).collect() }
    }

    pub fn add_stance(&mut self, name: &str) {
        let (skeleton, rig) = (self.skeleton(), self.body.rig);
        let mut columns = self.columns(name);
        let role = stance_role(name, "idle");
        let missing = [!self.analysis.roles.contains_key(&role), columns.is_empty()];
        let idle = match (self.clip_of(&role), self.analysis.stances.first()) {
            (Some((source, mut clip)), _) => {
                keep_on_ground(skeleton, rig, &mut clip);
                loop_in_place(skeleton, rig, &mut clip);
                self.add(role, Segment::whole(source, clip, Looping::Repeat))
            }
            (None, Some(standing)) => standing.idle,
            (None, None) => {
                // A gait's clip starts with the feet side by side.
                let passing =
                    columns.first().map(|column| self.added(column.gaits[0].clip).pose(skeleton, 0));
                self.add(role, Segment::held(passing.as_ref().unwrap_or(self.body.standing)))
            }
        };
        for column in &mut columns {
            measure_blends(column, skeleton, rig, self.added(idle), |gait| self.added(gait.clip));
        }
        if let Some(standing) = self.analysis.stances.first().filter(|_| columns.is_empty()) {
            columns = standing.columns.clone();
        }
        self.note_missing(name, missing);
        let head_in = |clip: ClipId| {
            rig.head.map_or(0.0, |head| self.added(clip).place(skeleton, head, 0).position.y - rig.floor)
        };
        // A borrowed crouch is deep, and the character must not stand up from it to walk.
        let is_shallow = self.analysis.borrowed.contains(&stance_role(name, "idle"))
            && columns
                .first()
                .is_some_and(|forward| head_in(forward.gaits[0].clip) > SHALLOW_CROUCH * head_in(idle));
        let squats =
            [missing[0], missing[1] || is_shallow].map(|bends| bends && name == CROUCHED && rig.is_upright);
        self.analysis.stances.push(Stance { name: name.to_owned(), idle, columns, squats });
    }

    fn note_missing(&mut self, stance: &str, [no_idle, no_gait]: [bool; 2]) {
        if stance == CROUCHED && (no_idle || no_gait) {
            let stand_in =
                if self.body.rig.is_upright { "the legs are bent in code" } else { "it stays standing" };
            self.guess(if no_idle { "crouch_idle" } else { "crouch_walk" }, stand_in);
        }
        if stance != STANDING {
            return;
        }
        let lacks = |role: &str| !self.analysis.roles.contains_key(role);
        let (no_walk, no_run) = (lacks("walk"), lacks("run") && lacks("sprint"));
        let unfound = match (no_idle, no_gait) {
            (true, true) => Some("an idle, a walk or a run, so the character holds one pose"),
            (false, true) => Some("a walk or a run, so the character glides"),
            (true, false) => Some("an idle, so the character holds a pose when it stands"),
            (false, false) => None,
        };
        self.analysis.problems.extend(unfound.map(|what| {
            format!("no clip of the model looks like {what}. Add a file that has one to clip_sources, or name it in clip_names.")
        }));
        match (no_walk, no_run) {
            (true, false) => self.guess("walk", "the run is slowed"),
            (false, true) => self.guess("run", "the walk is sped up"),
            _ => {}
        }
    }

    /// The pose of the fastest gait in which the feet are furthest apart.
    fn leaping_pose(&self) -> Option<Pose<'a>> {
        let gait = &self.analysis.stances[0].columns.first()?.gaits[Pace::Run as usize];
        let clip = self.added(gait.clip);
        let paths = FootPaths::of_clip(self.skeleton(), self.body.rig, clip)?;
        let (frame, _) = lowest_by(paths.spread().enumerate(), |(_, gap)| -gap.length())?;
        Some(clip.pose(self.skeleton(), frame))
    }

    fn slice_jump(&mut self) -> Option<(Segment, Segment, Option<Segment>)> {
        let (source, clip) = self.clip_of("jump")?;
        let flight = self.body.jump_flight(&clip, self.profile.jump).unwrap_or_else(|measured| {
            self.analysis.problems.push(format!(
                "the jump's times are out of order, so the measured ones are used. Take-off, top and landing must follow each other within the clip's {:.2} s.",
                clip.length
            ));
            measured
        });
        self.analysis.flight = Some(flight);
        Some(self.body.slice_jump(source, clip, flight))
    }

    pub fn add_states(&mut self) {
        let idle = self.added(self.analysis.stances[0].idle).pose(self.skeleton(), 0);
        let own_fall = self.clip_of("fall").map(|(source, clip)| self.body.slice_fall(source, clip));
        // A clip that serves as both, and does not loop, must not play twice.
        let is_shared = self.analysis.roles.get("fall") == self.analysis.roles.get("jump");
        let own_fall = own_fall.filter(|fall| !is_shared || fall.looping == Looping::Repeat);
        let own_land = self.clip_of("land").map(|(source, clip)| self.body.slice_land(source, clip));
        let (jump, fall, land) = self.slice_jump().unwrap_or_else(|| {
            self.guess("jump", "a pose is held");
            let pose = own_fall
                .as_ref()
                .map(|fall| fall.clip.pose(self.skeleton(), 0))
                .or_else(|| self.leaping_pose());
            let held = Segment::held(pose.as_ref().unwrap_or(&idle));
            (held.clone(), held, None)
        });
        let land = own_land.or(land).unwrap_or_else(|| {
            self.guess("land", "it lands in the idle's pose");
            Segment::held(&idle)
        });
        let death = self
            .clip_of("death")
            .map(|(source, mut clip)| {
                keep_on_ground(self.skeleton(), self.body.rig, &mut clip);
                Segment::whole(source, clip, Looping::Once)
            })
            .unwrap_or_else(|| {
                self.guess("death", "the body topples");
                Segment::topple(&idle, self.body.rig)
            });
        if !self.analysis.roles.contains_key("hit") {
            self.guess("hit", "the spine flinches");
        }
        let states = [("jump", jump), ("fall", own_fall.unwrap_or(fall)), ("land", land), ("death", death)];
        self.analysis.segments.extend(states.map(|(name, segment)| (name.to_owned(), segment)));
    }
}

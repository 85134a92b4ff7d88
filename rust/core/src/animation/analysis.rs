//! Everything that is worked out once for each model.

use std::collections::BTreeMap;

use glam::Vec3;

use super::casting::{Caster, Shelf};
use super::clip::Clip;
use super::cuts::{Cut, Looping, loop_in_place};
use super::jump::{Flight, Jumper};
use super::limbs::lowest_by;
use super::profile::{Positive, Profile};
use super::rig::Rig;
use super::roles::{BoneRole, CROUCHED, ClipRole, Heading, Pace, STANDING, gait_role, stance_role};
use super::skeleton::{Pose, Skeleton};
use super::stance::{Column, Gait, MeasuredGait, PACES, Stance, usual_speed};
use super::stride::FootPaths;

/// Stand-in speeds: a run is this many times a walk, and a crouched walk this share of one.
const RUN_PER_WALK: f32 = 2.0;
const CROUCH_PER_WALK: f32 = 0.7;

#[derive(Debug, Clone)]
pub struct ClipInfo {
    /// With its library, as in `moves/Run`.
    pub name: String,
    pub length: f32,
    /// The speed that the file gives for it.
    pub stated_speed: Option<f32>,
}

pub trait ClipSource {
    fn clips(&self) -> &[ClipInfo];
    fn read(&self, index: usize) -> Clip;
}

#[derive(Debug, Clone)]
pub struct Analysis {
    pub rig: Rig,
    /// The index of each role's clip.
    pub roles: BTreeMap<String, usize>,
    /// Each gait's own speed by role, in model space.
    pub speeds: BTreeMap<String, f32>,
    /// Standing, crouched, and then the user's own.
    pub stances: Vec<Stance>,
    /// The clips of the stances and of the states, by the names that they play under.
    pub cuts: BTreeMap<String, Cut>,
    pub flight: Option<Flight>,
    /// What was missing, and what stands in for it.
    pub guesses: Vec<String>,
    /// What the user has to put right.
    pub problems: Vec<String>,
}

pub fn analyse(skeleton: &Skeleton, source: &dyn ClipSource, profile: &Profile) -> Analysis {
    let shelf = Shelf::new(source);
    let mut problems = Vec::new();
    let named_clips = find_named_clips(source, profile, &mut problems);
    let named_bones = find_named_bones(skeleton, profile, &mut problems);
    let named = |role: &str| named_clips.get(role).copied().flatten();

    let idle = named("idle").or_else(|| shelf.idle());
    let gait = named("walk").or(named("run")).or_else(|| shelf.forward_gait());
    let pose_of = |clip: Option<usize>| {
        clip.map_or_else(|| skeleton.rest_pose(), |clip| shelf.clip(clip).pose(skeleton, 0))
    };
    let standing = pose_of(idle);
    let rig = Rig::find(&standing, &named_bones, profile.facing, |rig| {
        let gait = gait.map(|gait| MeasuredGait::new(skeleton, rig, &shelf, gait, Heading::FORWARD, None));
        gait.filter(|gait| gait.shows_travel)
            .map_or(Vec3::ZERO, |gait| Vec3::new(gait.velocity.x, 0.0, gait.velocity.y))
    });
    let body = Jumper { standing: &standing, rig: &rig };
    let roles = Caster { shelf: &shelf, body: &body, roles: named_clips }.cast();
    let standing = pose_of(roles.get("idle").copied());

    let analysis = Analysis {
        rig: rig.clone(),
        roles,
        speeds: BTreeMap::new(),
        stances: Vec::new(),
        cuts: BTreeMap::new(),
        flight: None,
        guesses: Vec::new(),
        problems,
    };
    let mut cutter =
        Cutter { analysis, shelf: &shelf, body: Jumper { standing: &standing, rig: &rig }, profile };
    let own_stances =
        profile.stances.keys().map(String::as_str).filter(|name| ![STANDING, CROUCHED].contains(name));
    [STANDING, CROUCHED].into_iter().chain(own_stances).for_each(|stance| cutter.add_stance(stance));
    cutter.add_states();
    cutter.analysis
}

fn find_named_clips(
    source: &dyn ClipSource,
    profile: &Profile,
    problems: &mut Vec<String>,
) -> BTreeMap<String, Option<usize>> {
    let mut found = BTreeMap::new();
    for (role, name) in profile.named_clips() {
        let index = ClipInfo::find(source.clips(), name);
        if index.is_some() || name.is_empty() {
            found.insert(role, index);
        } else {
            problems.push(format!(
                "the model has no clip \"{name}\" for the role {role}, so one was chosen for it. Use a name from the model's AnimationPlayer."
            ));
        }
    }
    found
}

fn find_named_bones<'a>(
    skeleton: &Skeleton,
    profile: &'a Profile,
    problems: &mut Vec<String>,
) -> BTreeMap<&'a str, usize> {
    let mut found = BTreeMap::new();
    for (role, name) in &profile.bones {
        match skeleton.find(name) {
            Some(joint) => drop(found.insert(role.0.as_str(), joint)),
            None => problems.push(format!(
                "the model has no bone \"{name}\" for the role {}, so one was chosen for it. Use a name from the model's Skeleton3D.",
                role.0
            )),
        }
    }
    found
}

impl ClipInfo {
    /// The clip with this name. The library may be left out.
    pub fn find(clips: &[Self], name: &str) -> Option<usize> {
        let in_library =
            || clips.iter().position(|clip| clip.name.split_once('/').is_some_and(|(_, own)| own == name));
        clips.iter().position(|clip| clip.name == name).or_else(in_library)
    }
}

impl Analysis {
    /// The clip that a name stands for: one of the model's own, or the best match for a role.
    pub fn resolve(&self, clips: &[ClipInfo], name: &str) -> Option<usize> {
        let any_attack =
            || self.roles.get("attack").filter(|_| ["slash", "punch", "kick"].contains(&name)).copied();
        self.roles.get(name).copied().or_else(|| ClipInfo::find(clips, name)).or_else(any_attack)
    }

    /// The speeds of walking, running and walking crouched in model space, given any corrected speeds of the
    /// first two.
    pub fn travel_speeds(&self, walk: Option<f32>, run: Option<f32>) -> [f32; 3] {
        let own = |role: &str| self.speeds.get(role).copied();
        let run = run.or(own("run")).or(own("sprint"));
        let usual_walk = usual_speed(&self.rig, Pace::Walk);
        let walk =
            walk.or(own("walk")).unwrap_or(run.map_or(usual_walk, |run| usual_walk.min(run / RUN_PER_WALK)));
        let crouch = own(&gait_role(CROUCHED, Pace::Walk, Heading::FORWARD));
        [walk, run.unwrap_or(walk * RUN_PER_WALK), crouch.unwrap_or(walk * CROUCH_PER_WALK)]
    }

    /// The stances, given corrected speeds of the walk and the run in model space.
    pub fn stances_at(&self, walk: Option<f32>, run: Option<f32>) -> Vec<Stance> {
        let run_pace = if self.roles.contains_key("run") { Pace::Run } else { Pace::Sprint };
        let mut stances = self.stances.clone();
        for (pace, speed) in [(Pace::Walk, walk), (run_pace, run)] {
            // The backward gait counts too if it is the forward one reversed.
            let roles = [Heading::FORWARD, Heading::BACK].map(|heading| gait_role(STANDING, pace, heading));
            let clips = if self.roles.contains_key(&roles[1]) { &roles[..1] } else { &roles[..] };
            for (clip, speed) in clips.iter().filter_map(|clip| Some((clip, speed?))) {
                stances.iter_mut().for_each(|stance| stance.set_speed(clip, speed));
            }
        }
        stances
    }

    /// What was found, as a profile that gives the same result and that a user can edit.
    pub fn to_profile(&self, skeleton: &Skeleton, clips: &[ClipInfo], used: &Profile) -> Profile {
        let role = |name: &String| ClipRole::try_from(name.clone()).ok();
        let mut profile = Profile {
            facing: Some(self.rig.facing),
            clips: used
                .clips
                .iter()
                .filter(|(_, clip)| clip.is_empty())
                .map(|(role, _)| (role.clone(), String::new()))
                .collect(),
            speeds: self
                .speeds
                .iter()
                .filter_map(|(name, &speed)| Some((role(name)?, Positive::try_from(speed).ok()?)))
                .collect(),
            bones: self
                .rig
                .roles()
                .into_iter()
                .map(|(role, joint)| (BoneRole(role), skeleton.joints[joint].name.clone()))
                .collect(),
            jump: self.flight.filter(Flight::is_whole).map(|flight| flight.times()).unwrap_or_default(),
            stances: used.stances.clone(),
        };
        profile.clips.extend(
            self.roles.iter().filter_map(|(name, &clip)| Some((role(name)?, clips[clip].name.clone()))),
        );
        profile
    }
}

struct Cutter<'a> {
    analysis: Analysis,
    shelf: &'a Shelf<'a>,
    body: Jumper<'a>,
    profile: &'a Profile,
}

impl<'a> Cutter<'a> {
    fn skeleton(&self) -> &'a Skeleton {
        self.body.standing.skeleton
    }

    fn clip_of(&self, role: &str) -> Option<(usize, Clip)> {
        self.analysis.roles.get(role).map(|&index| (index, self.shelf.clip(index).clone()))
    }

    fn guess(&mut self, role: &str, stand_in: &str) {
        self.analysis.guesses.push(format!("no {role} clip: {stand_in}"));
    }

    fn measure(&mut self, stance: &str, pace: Pace, heading: Heading) -> Option<MeasuredGait> {
        let role = gait_role(stance, pace, heading);
        let source = *self.analysis.roles.get(&role)?;
        let mut gait =
            MeasuredGait::new(self.skeleton(), self.body.rig, self.shelf, source, heading, Some(pace));
        let named = self.profile.speeds.get(&ClipRole(role.clone())).map(|&speed| speed.into());
        let stated = self.shelf.source.clips()[source].stated_speed;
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
        let (gait, cut) = gait.prepare(role.clone());
        self.analysis.cuts.insert(role, cut);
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
            Some(Column::new(*heading, [nearest(0)?, nearest(1)?, nearest(2)?]))
        };
        if forward.iter().all(Option::is_none) { Vec::new() } else { own.iter().filter_map(column).collect() }
    }

    fn add_stance(&mut self, name: &str) {
        let (skeleton, rig) = (self.skeleton(), self.body.rig);
        let mut columns = self.columns(name);
        let mut idle = stance_role(name, "idle");
        let missing = [!self.analysis.roles.contains_key(&idle), columns.is_empty()];
        match self.clip_of(&idle) {
            Some((source, mut clip)) => {
                loop_in_place(skeleton, rig, &mut clip);
                self.analysis.cuts.insert(idle.clone(), Cut::whole(source, clip, Looping::Repeat));
            }
            None if name == STANDING => {
                // A gait's clip starts with the feet side by side.
                let passing = columns
                    .first()
                    .map(|column| self.analysis.cuts[&column.gaits[0].clip].clip.pose(skeleton, 0));
                self.analysis
                    .cuts
                    .insert(idle.clone(), Cut::held(passing.as_ref().unwrap_or(self.body.standing)));
            }
            None => idle = stance_role(STANDING, "idle"),
        }
        let cuts = &self.analysis.cuts;
        for column in &mut columns {
            column.measure_blends(skeleton, rig, &cuts[&idle].clip, |gait| &cuts[&gait.clip].clip);
        }
        if let Some(standing) = self.analysis.stances.first().filter(|_| columns.is_empty()) {
            columns = standing.columns.clone();
        }
        self.note_missing(name, missing);
        let squats = missing.map(|is_missing| is_missing && name == CROUCHED);
        self.analysis.stances.push(Stance { name: name.to_owned(), idle, columns, squats });
    }

    fn note_missing(&mut self, stance: &str, [no_idle, no_gait]: [bool; 2]) {
        if stance == CROUCHED && (no_idle || no_gait) {
            self.guess(if no_idle { "crouch_idle" } else { "crouch_walk" }, "the legs are bent in code");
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
            format!("no clip of the model looks like {what}. Add the clip to its AnimationPlayer, or name it in clip_names.")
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
        let clip = &self.analysis.cuts[&gait.clip].clip;
        let paths = FootPaths::of_clip(self.skeleton(), self.body.rig, clip)?;
        let (frame, _) = lowest_by(paths.spread().enumerate(), |(_, gap)| -gap.length())?;
        Some(clip.pose(self.skeleton(), frame))
    }

    fn cut_jump(&mut self) -> Option<(Cut, Cut, Option<Cut>)> {
        let (source, clip) = self.clip_of("jump")?;
        let flight = self.body.jump_flight(&clip, self.profile.jump).unwrap_or_else(|measured| {
            self.analysis.problems.push(format!(
                "the jump's times are out of order, so the measured ones are used. Take-off, top and landing must follow each other within the clip's {:.2} s.",
                clip.length
            ));
            measured
        });
        self.analysis.flight = Some(flight);
        Some(self.body.cut_jump(source, clip, flight))
    }

    fn add_states(&mut self) {
        let idle = self.analysis.cuts["idle"].clip.pose(self.skeleton(), 0);
        let own_fall = self.clip_of("fall").map(|(source, clip)| self.body.cut_fall(source, clip));
        let own_land = self.clip_of("land").map(|(source, clip)| self.body.cut_land(source, clip));
        let (jump, fall, land) = self.cut_jump().unwrap_or_else(|| {
            self.guess("jump", "a pose is held");
            let pose = own_fall
                .as_ref()
                .map(|fall| fall.clip.pose(self.skeleton(), 0))
                .or_else(|| self.leaping_pose());
            let held = Cut::held(pose.as_ref().unwrap_or(&idle));
            (held.clone(), held, None)
        });
        let land = own_land.or(land).unwrap_or_else(|| {
            self.guess("land", "it lands in the idle's pose");
            Cut::held(&idle)
        });
        let death = self
            .clip_of("death")
            .map(|(source, clip)| Cut::whole(source, clip, Looping::Once))
            .unwrap_or_else(|| {
                self.guess("death", "the body topples");
                Cut::topple(&idle, self.body.rig)
            });
        if !self.analysis.roles.contains_key("hit") {
            self.guess("hit", "the spine flinches");
        }
        let states = [("jump", jump), ("fall", own_fall.unwrap_or(fall)), ("land", land), ("death", death)];
        self.analysis.cuts.extend(states.map(|(name, cut)| (name.to_owned(), cut)));
    }
}

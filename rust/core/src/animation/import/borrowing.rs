//! Gives the roles that a humanoid's own clips leave open to the built-in ones.

use std::collections::BTreeMap;

use super::clip_cache::ClipCache;
use super::gait::MeasuredGait;
use super::jump::JumpAnalyser;
use super::retarget::BuiltIn;
use super::roles::{ClipRole, Heading, Pace};

/// A gait is at least this many times as fast as the one below it, or the two would not blend.
const PACE_STEP: f32 = 1.25;

/// A role that is `None` stays empty.
pub fn borrow(roles: &mut BTreeMap<String, Option<usize>>, clips: &ClipCache, body: &JumpAnalyser) {
    let listed = clips.source.clips();
    let own = |role: &str| roles.get(role).copied().flatten().filter(|&clip| !listed[clip].is_built_in);
    let own_speeds = Pace::ALL.map(|pace| {
        let measure = |clip| {
            MeasuredGait::new(body.standing.skeleton, body.rig, clips, clip, Heading::FORWARD, Some(pace))
        };
        own(pace.name()).map(|clip| measure(clip).velocity.length())
    });
    let fits_in = |pace: Pace, speed: f32| {
        let (slower, faster) = own_speeds.split_at(pace as usize);
        slower.iter().flatten().all(|slower| speed > slower * PACE_STEP)
            && faster.iter().flatten().all(|faster| speed * PACE_STEP < *faster)
    };
    let has_landing = own("jump").is_none_or(|jump| {
        body.jump_flight(clips.clip(jump), Default::default()).is_ok_and(|flight| flight.landing.is_some())
    });
    let has_attack = own("attack").is_some();
    for (index, clip) in listed.iter().enumerate().filter(|(_, clip)| clip.is_built_in) {
        let role = &clip.name[BuiltIn::LIBRARY.len() + 1..];
        let is_borrowed =
            |role: &str| roles.get(role).copied().flatten().is_some_and(|clip| listed[clip].is_built_in);
        let is_wanted =
            match (role, clip.stated_speed, Pace::ALL.into_iter().find(|pace| pace.name() == role)) {
                (_, Some(speed), Some(pace)) => fits_in(pace, speed),
                ("crouch_walk", ..) => true,
                // A character's own gait, turned or reversed, keeps its style in every direction.
                (_, Some(_), _) if role.starts_with("crouch") => is_borrowed("crouch_walk"),
                (_, Some(_), _) => is_borrowed("walk") && is_borrowed("run"),
                ("slash" | "punch" | "kick", ..) => !has_attack,
                ("land", ..) => !has_landing,
                _ => true,
            };
        if is_wanted && ClipRole::try_from(role.to_owned()).is_ok() {
            roles.entry(role.to_owned()).or_insert(Some(index));
        }
    }
}

//! Finds a model's own clips for traversals. Their names alone tell them.

use super::clip_cache::{ClipInfo, best};
use crate::animation::rig::words;

/// For each role, the ways to name it: each is groups of words, of which the name needs one from every group.
const NAMES: &[(&str, &[&[&str]])] = &[
    ("mantle", &[&["mantle mantling"], &["climb climbing pull", "up ledge"], &["climbup"]]),
    ("vault", &[&["vault vaulting"]]),
    ("hang", &[&["hang hanging"], &["ledge", "idle grab"]]),
    ("climb", &[&["ladder"], &["climb climbing", "loop"]]),
    ("swim_idle", &[&["tread treading"], &["swim swimming water", "idle"]]),
    ("swim", &[&["swim swimming breaststroke"]]),
    ("slide", &[&["slide sliding"]]),
    ("get_up_back", &[&["get getting stand standing getup", "up getup", "back supine"]]),
    ("get_up_front", &[&["get getting stand standing getup", "up getup", "front belly stomach prone face"]]),
];
/// Words that change nothing about a move.
const NEUTRAL: &str = "loop looping cycle idle forward fwd from on the m rm high low braced free over ledge climb climbing \
                       up run running water armature anim";

/// The plainest clip for each role that has one. A name with any other word is some other move.
pub fn find(clips: &[ClipInfo]) -> Vec<(&'static str, usize)> {
    let is_in = |list: &str, word: &String| list.split(' ').any(|listed| listed == word);
    let named: Vec<Vec<String>> = clips
        .iter()
        .map(|clip| {
            let parts =
                clip.name.rsplit(['/', '|']).filter(|part| !clip.is_built_in && !part.starts_with("mixamo"));
            parts
                .map(words)
                .next()
                .unwrap_or_default()
                .into_iter()
                .filter(|word| word.parse::<u32>().is_err())
                .collect()
        })
        .collect();
    let mut found: Vec<(&str, usize)> = Vec::new();
    for &(role, ways) in NAMES {
        let fits = |name: &[String], groups: &[&str]| {
            groups.iter().all(|group| name.iter().any(|word| is_in(group, word)))
                && name
                    .iter()
                    .all(|word| is_in(NEUTRAL, word) || groups.iter().any(|group| is_in(group, word)))
        };
        let is_free = |index: &usize| found.iter().all(|(_, taken)| taken != index);
        let fitting = (0..clips.len())
            .filter(is_free)
            .filter(|&index| ways.iter().any(|groups| fits(&named[index], groups)));
        found
            .extend(best(fitting.map(|index| (index, named[index].len() as f32))).map(|index| (role, index)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_told_from_their_starts_ends_and_variants() {
        let names = [
            ("ClimbUp_1m", "mantle"),
            ("Hanging Idle/mixamo_com", "hang"),
            ("Climbing Ladder", "climb"),
            ("Swim_Idle_Loop", "swim_idle"),
            ("Swim_Fwd_Loop", "swim"),
            ("Running Slide", "slide"),
            ("GetUp_Back", "get_up_back"),
            ("Wall_Slide", ""),
            ("Ladder_Exit", ""),
            ("Swim_Left", ""),
        ];
        let clip = |(name, _): (&str, _)| ClipInfo {
            name: name.into(),
            length: 1.0,
            stated_speed: None,
            is_built_in: false,
        };
        let found = find(&names.map(clip));
        for (index, (name, role)) in names.into_iter().enumerate() {
            assert_eq!(
                found.iter().find(|found| found.1 == index).map_or("", |found| found.0),
                role,
                "{name}"
            );
        }
    }
}

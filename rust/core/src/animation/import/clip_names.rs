//! What the name of a clip says about it.

use glam::Vec2;

use super::roles::{Heading, Pace};
use crate::animation::rig::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Idle,
    Stand,
    Walk,
    Jog,
    Run,
    Sprint,
    /// A gait of no particular pace.
    Move,
    Crouch,
    Sneak,
    Forward,
    Back,
    Left,
    Right,
    Jump,
    /// A lesser kind of jump.
    Hop,
    Air,
    Fall,
    Land,
    Start,
    End,
    Up,
    Down,
    Roll,
    Dodge,
    Attack,
    /// Several attacks in a row.
    Combo,
    Slash,
    Weapon,
    Punch,
    Kick,
    Hit,
    React,
    Death,
    Knock,
    Ground,
    /// A pose for a rigger.
    Reference,
    /// Another activity, or a change between two: never a role of ours.
    Other,
    /// Says nothing about the motion.
    Filler,
}

const VOCABULARY: &[(Word, &str)] = &[
    (Word::Idle, "idle idling idel breathe breathing wait waiting"),
    (Word::Stand, "stand standing"),
    (Word::Walk, "walk walking"),
    (Word::Jog, "jog jogging"),
    (Word::Run, "run running gallop galloping trot canter"),
    (Word::Sprint, "sprint sprinting"),
    (Word::Move, "move moving strafe strafing sidestep backpedal"),
    (Word::Crouch, "crouch crouched crouching duck ducking"),
    (Word::Sneak, "sneak sneaking"),
    (Word::Forward, "forward forwards fwd front f fw"),
    (Word::Back, "back backward backwards bwd bck bw reverse"),
    (Word::Left, "left l"),
    (Word::Right, "right r"),
    (Word::Jump, "jump jumping"),
    (Word::Hop, "hop leap"),
    (Word::Air, "air airborne midair inair"),
    (Word::Fall, "fall falling"),
    (Word::Land, "land landing"),
    (Word::Start, "start begin takeoff launch enter"),
    (Word::End, "end stop exit"),
    (Word::Up, "up rise"),
    (Word::Down, "down"),
    (Word::Roll, "roll rolling"),
    (Word::Dodge, "dodge dodging evade dash dive"),
    (Word::Attack, "attack attacking atk melee strike stab thrust bite"),
    (Word::Combo, "combo"),
    (Word::Slash, "slash slashing slice chop swing"),
    (Word::Weapon, "sword axe weapon"),
    (Word::Punch, "punch punching jab hook uppercut"),
    (Word::Kick, "kick kicking"),
    (Word::Hit, "hit"),
    (Word::React, "react reaction receive recieve hurt damage damaged flinch impact pain"),
    (Word::Death, "death die dying dies dead defeat defeated killed"),
    (Word::Knock, "knock knocked knockdown knockout ko collapse"),
    (Word::Ground, "ground floor"),
    (Word::Reference, "pose tpose apose bind"),
    (
        Word::Other,
        "sit sitting lie lying laying swim swimming climb climbing crawl crawling prone fly flying drive driving \
         ladder hang hanging wall turn turning reset block blocking push pull dance dancing reload slide \
         anticipation windup prepare wheelchair ride riding choke choking",
    ),
    (
        Word::Filler,
        "armature mixamo com layer base anim animation action clip loop looping cycle in place inplace default \
         normal neutral light simple basic unarmed h a to and get getting take taking rig character",
    ),
];
/// A word this long is still known with one letter wrong.
const FORGIVEN_LENGTH: usize = 6;
/// A first word that this share of the clips have may be a prefix.
const USUAL_PREFIX: f32 = 0.6;
/// A library with more clips than this is not named after what one of them does.
const MOST_TAKES: usize = 4;
/// The shortest word that is looked for inside words that were run together.
const SHORTEST_PART: usize = 3;

fn entries() -> impl Iterator<Item = (Word, &'static str)> {
    VOCABULARY
        .iter()
        .flat_map(|&(meaning, spellings)| spellings.split(' ').map(move |spelling| (meaning, spelling)))
}

/// The meaning of a word, or of the words that were run together in it.
fn meanings(word: &str) -> Option<Vec<Word>> {
    let exact = |word: &str| entries().find(|entry| entry.1 == word).map(|entry| entry.0);
    let compound = || {
        entries().filter(|entry| entry.1.len() >= SHORTEST_PART).find_map(|(first, spelling)| {
            Some(vec![first, exact(word.strip_prefix(spelling).filter(|rest| rest.len() > 1)?)?])
        })
    };
    let misspelt = || {
        let is_near = |spelling: &str| {
            spelling[..1] == *word.get(..1).unwrap_or_default() && strsim::osa_distance(word, spelling) == 1
        };
        entries()
            .find(|entry| entry.0 != Word::Filler && entry.1.len() >= FORGIVEN_LENGTH && is_near(entry.1))
            .map(|entry| vec![entry.0])
    };
    exact(word).map(|meaning| vec![meaning]).or_else(compound).or_else(misspelt)
}

#[derive(Debug, Clone, Default)]
pub struct ClipName {
    words: Vec<Word>,
    /// Words outside the vocabulary, each of which makes the clip more of a special case.
    unknown: usize,
    /// Whether the words are its library's or armature's, since its own say nothing.
    pub is_borrowed: bool,
}

impl ClipName {
    /// A word that the idle, a gait and most other clips begin with is the character's name, as in `Duck_Walk`.
    pub fn of_all(names: &[&str]) -> Vec<Self> {
        let first_word = |name: &str| words(name.rsplit(['/', '|']).next()?).into_iter().next();
        let firsts: Vec<Option<String>> = names.iter().map(|name| first_word(name)).collect();
        let is_usual = |word: &&Option<String>| {
            firsts.iter().filter(|first| first == word).count() as f32 >= USUAL_PREFIX * names.len() as f32
        };
        let library = |name: &&str| name.split_once('/').map(|(library, _)| library.to_owned());
        let is_collection =
            |name: &&str| names.iter().filter(|other| library(other) == library(name)).count() > MOST_TAKES;
        let read = |prefix: Option<&str>| {
            let read_one = |name: &&str| {
                let (whole, own) =
                    (Self::new(name, prefix), name.split_once('/').map_or(*name, |(_, own)| own));
                if whole.is_borrowed && is_collection(name) { Self::new(own, prefix) } else { whole }
            };
            names.iter().map(read_one).collect::<Vec<_>>()
        };
        let has_basics = |stripped: &Vec<Self>, prefix: &str| {
            let prefixed =
                || stripped.iter().zip(&firsts).filter(|(_, first)| first.as_deref() == Some(prefix));
            prefixed().any(|(name, _)| name.has(Word::Idle))
                && prefixed().any(|(name, _)| name.pace().is_some())
        };
        let prefix = firsts.iter().find(is_usual).and_then(Option::as_deref);
        prefix
            .and_then(|prefix| Some(read(Some(prefix))).filter(|stripped| has_basics(stripped, prefix)))
            .unwrap_or_else(|| read(None))
    }

    pub fn of(name: &str) -> Self {
        Self::new(name, None)
    }

    /// Reads `library/armature|clip`. The last part that means anything counts.
    fn new(name: &str, prefix: Option<&str>) -> Self {
        let parts: Vec<Self> = name.rsplit(['/', '|']).map(|part| Self::of_part(part, prefix)).collect();
        let mut name = parts.iter().find(|part| !part.words.is_empty()).unwrap_or(&parts[0]).clone();
        name.is_borrowed = parts[0].words.is_empty();
        if name.is_borrowed && !name.says_nothing() && !parts[0].is_plain() {
            // It has a name of its own, so it is not what its library is called after.
            name.unknown += parts[0].unknown;
        }
        if parts.iter().any(|part| part.has(Word::Crouch)) && !name.has(Word::Crouch) {
            name.words.push(Word::Crouch);
        }
        name
    }

    fn of_part(part: &str, prefix: Option<&str>) -> Self {
        let mut name = Self::default();
        let mut words = words(part).into_iter().peekable();
        words.next_if(|word| Some(word.as_str()) == prefix);
        let mut follows_to = false;
        for word in words {
            // What leads to the idle is the end of something else.
            let ends = std::mem::replace(&mut follows_to, word == "to") && word == "idle";
            match meanings(if ends { "end" } else { &word }) {
                Some(meanings) => {
                    name.words.extend(meanings.into_iter().filter(|&word| word != Word::Filler))
                }
                None => name.unknown += 1,
            }
        }
        // What hits the ground has landed.
        if name.has(Word::Ground) && name.has_any(&[Word::React, Word::Hit]) {
            name.words.retain(|word| ![Word::React, Word::Hit].contains(word));
            name.words.push(Word::Land);
        }
        name.unknown += usize::from(name.has(Word::Ground) && !name.has(Word::Land));
        name.words.retain(|&word| word != Word::Ground);
        name
    }

    pub fn is_reference(&self) -> bool {
        self.words == [Word::Reference]
    }

    pub fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        words.iter().any(|&word| self.has(word))
    }

    pub fn is_plain(&self) -> bool {
        self.unknown == 0
    }

    /// Whether it says more than the role that it was given.
    pub fn is_special_case(&self, role: &str) -> bool {
        !self.is_plain()
            || self.has_any(&[Word::Combo, Word::Hop])
            || (role == "attack" && self.has_any(&[Word::Jump, Word::Walk, Word::Run]))
    }

    pub fn says_nothing(&self) -> bool {
        self.words.is_empty()
    }

    /// How badly the name fits a role, or `None` if it does not. It must have one of `wanted`, which are in order
    /// of preference. Any other word that is not in `allowed` rules it out.
    pub fn misfit(&self, wanted: &[Word], allowed: &[Word]) -> Option<f32> {
        const LATER_CHOICE: f32 = 1.5;
        const ALLOWED_WORD: f32 = 0.4;

        let choice = wanted.iter().position(|&word| self.has(word))?;
        let others = || self.words.iter().filter(|word| !wanted.contains(word));
        let is_plain = |word: &&Word| matches!(word, Word::Forward | Word::Stand);
        let extras = others().filter(|word| !is_plain(word));
        extras.clone().all(|word| allowed.contains(word)).then(|| {
            LATER_CHOICE * choice as f32 + ALLOWED_WORD * extras.count() as f32 + self.unknown as f32
        })
    }

    pub fn pace(&self) -> Option<Pace> {
        let paces = [
            (Word::Sprint, Pace::Sprint),
            (Word::Run, Pace::Run),
            (Word::Jog, Pace::Run),
            (Word::Walk, Pace::Walk),
        ];
        paces.into_iter().find(|&(word, _)| self.has(word)).map(|(_, pace)| pace)
    }

    pub fn heading(&self) -> Heading {
        let axis = |plus, minus| f32::from(self.has(plus)) - f32::from(self.has(minus));
        Heading::nearest(Vec2::new(axis(Word::Left, Word::Right), axis(Word::Forward, Word::Back)))
    }
}

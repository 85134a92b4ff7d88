//! Splits the names of bones and clips into words.

use super::skeleton::Skeleton;

/// The lower-case words of a name, split at punctuation, digits and changes of case.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower = index > 0 && letters[index - 1].is_lowercase();
        let leads_lower = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (follows_lower || leads_lower)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What a joint's name says about it.
pub struct BoneName {
    words: Vec<String>,
    /// Whether its rig marks the bones that deform the skin, and it is not one of them.
    pub is_control: bool,
}

impl BoneName {
    pub fn new(name: &str) -> Self {
        Self { words: words(name), is_control: false }
    }

    pub fn of_all(skeleton: &Skeleton) -> Vec<Self> {
        let mut names: Vec<Self> = skeleton.joints.iter().map(|joint| Self::new(&joint.name)).collect();
        let deforms = |name: &Self| name.words.first().is_some_and(|word| word == "def");
        let marks = |parts: &[&str]| names.iter().any(|name| deforms(name) && name.says(parts));
        if marks(&["spine"]) && marks(&["thigh"]) && marks(&["hand"]) {
            names.iter_mut().for_each(|name| name.is_control = !deforms(name));
        }
        names
    }

    /// Whether a word is one of `parts`, perhaps run together with a prefix or a side (`lfoot`, `toes`).
    pub fn says(&self, parts: &[&str]) -> bool {
        let is_part = |word: &str, part: &str| {
            word.ends_with(part)
                || word.strip_prefix(part).is_some_and(|rest| matches!(rest, "s" | "l" | "r" | "base"))
        };
        self.words.iter().any(|word| parts.iter().any(|part| is_part(word, part)))
    }

    /// Whether it is a control, a marker or clothing rather than a part of the body.
    pub fn is_helper(&self) -> bool {
        const HELPERS: &[&str] = &[
            "ik", "fk", "pole", "target", "control", "ctrl", "mch", "org", "twist", "roll", "end", "nub",
            "top", "tip", "socket", "slot", "attach", "skirt", "coat", "cape", "cloth", "hair", "tail",
            "wing", "sec", "leaf", "sleeve", "share",
        ];
        self.is_control || self.words.iter().any(|word| HELPERS.contains(&word.as_str()))
    }

    /// Whether it is a long bone of an arm or a leg.
    pub fn is_limb(&self) -> bool {
        self.says(&["arm", "leg", "thigh", "shin", "calf"]) && !self.is_helper()
    }

    /// 1 for left, -1 for right, 0 for neither.
    pub fn leftness(&self) -> f32 {
        let says =
            |letter: &str, side: &str| self.words.iter().any(|word| word == letter || word.starts_with(side));
        f32::from(says("l", "left")) - f32::from(says("r", "right"))
    }
}

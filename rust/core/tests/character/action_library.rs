use rust_character_core::actions::{
    ActionId, ActionLibrary, ActionSource, ActionSpec, ClipTiming, DODGE, TimedEvent,
};
use rust_character_core::settings::movement::Settings;

/// `one` and `two` lead to each other, and `loose` to a clip that the model lacks. All have an event at 0.5 s.
struct Listed {
    has_model: bool,
}

impl ActionSource for Listed {
    fn spec(&mut self, name: &str) -> Option<ActionSpec> {
        let next = [("one", "two"), ("two", "one"), ("loose", "missing")].iter().find(|link| link.0 == name);
        let mut spec = ActionSpec::of_clip(name);
        spec.next = next.map_or("", |link| link.1).to_owned();
        spec.windows.events = vec![TimedEvent { time: 0.5, name: "hit".into() }];
        spec.playback.speed = 2.0;
        Some(spec)
    }

    fn timing(&mut self, clip: &str) -> ClipTiming {
        match clip {
            _ if !self.has_model => ClipTiming::NoModel,
            "missing" => ClipTiming::Missing,
            _ => ClipTiming::Measured(1.0, Vec::new()),
        }
    }

    fn lacks(&mut self, clip: &str) -> bool {
        matches!(self.timing(clip), ClipTiming::Missing)
    }
}

#[test]
fn a_combo_may_loop_and_ends_where_a_clip_is_missing() {
    let mut library = ActionLibrary::default();
    let [one, loose, missing] = ["one", "loose", "missing"]
        .map(|name| library.prepare(name, &mut Listed { has_model: true }, &Settings::default()));
    let next = |id: Option<_>| id.and_then(|ActionId(index)| library.actions[index].next);
    assert_eq!((next(one), next(next(one))), (library.find("two"), one));
    assert_eq!((loose.is_some(), next(loose), missing), (true, None, None));
}

#[test]
fn times_are_those_of_the_clip_at_its_speed() {
    let settings = Settings { dodge_distance: 2.0, dodge_time: 0.8, ..Settings::default() };
    let times = |name, has_model| {
        let mut library = ActionLibrary::default();
        let id = library.prepare(name, &mut Listed { has_model }, &settings).unwrap();
        (library.actions[id.0].length, library.actions[id.0].windows.events[0].time)
    };
    assert_eq!(times("one", true), (0.5, 0.25));
    assert_eq!(times("one", false), (0.3, 0.25));
    assert_eq!(times(DODGE, true), (0.8, 0.4));
}

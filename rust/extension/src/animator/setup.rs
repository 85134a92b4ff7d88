//! Keeps the animator matched to its model and settings, either of which may change at any time.
//!
//! A `Setup` is what is known about the model. It touches no node, so it can be made in the middle of any call.
//! A `Stage` is what plays on the model. Making one emits signals, so it waits for the animator's own turn.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::classes::{AnimationPlayer, AnimationTree, Engine};
use godot::prelude::*;
use rust_character_core::animation::Stance;

use super::RustCharacterAnimator;
use super::graph::Graph;
use super::model::{Missing, Model, Watch};
use super::prepared::{Action, Prepared};
use super::stage::{Stage, put_to_rest};
use crate::busy;
use crate::convert::ToCore;
use crate::stale::Stale;

/// A change of volume by less than this share is not one.
const SAME_VOLUME: f32 = 0.003;

pub struct Setup {
    pub model: Model,
    pub prepared: Rc<Prepared>,
    /// From model space to metres.
    pub scale: f32,
    /// The same to the left and ahead, which differ for a stretched model.
    pub ground_scale: Vec2,
    /// Walking, running and crouched, in metres per second.
    pub travel_speeds: [f32; 3],
    /// The stances with the inspector's speeds, if it gives any.
    own_stances: Option<Vec<Stance>>,
    _watch: Option<Watch>,
}

fn placement_of(model: &Gd<Node3D>) -> Transform3D {
    if model.is_inside_tree() { model.get_global_transform() } else { model.get_transform() }
}

/// Scale goes by volume, so that a squash leaves it as it is.
fn volume_of(placement: &Transform3D) -> f32 {
    Some(placement.basis.determinant().abs()).filter(|volume| volume.is_normal()).unwrap_or(1.0)
}

impl Setup {
    fn new(
        model: Model,
        prepared: Rc<Prepared>,
        named_speeds: [Option<f32>; 2],
        watch: Option<Watch>,
        old: Option<&Self>,
    ) -> Self {
        let (placement, rig) = (placement_of(&model.node), &prepared.analysis.rig);
        let scale = volume_of(&placement).cbrt();
        let along = |axis: Vec3| {
            Some((placement.basis.to_core() * axis).length()).filter(|length| length.is_normal())
        };
        // It may be in the middle of a squash.
        let unchanged = old.filter(|old| {
            old.model.is_alive()
                && old.model == model
                && Rc::ptr_eq(&old.prepared, &prepared)
                && !old.is_rescaled(&placement)
        });
        let measure =
            || Vec2::from_array([rig.left(), rig.forward()].map(|axis| along(axis).unwrap_or(scale)));
        let ground_scale = unchanged.map_or_else(measure, |old| old.ground_scale);
        let [walk, run] = named_speeds.map(|speed| speed.map(|speed| speed / ground_scale.y));
        let own_stances = walk.or(run).map(|_| prepared.analysis.stances_at(walk, run));
        let travel_speeds = prepared.analysis.travel_speeds(walk, run).map(|speed| speed * ground_scale.y);
        Self { model, prepared, scale, ground_scale, travel_speeds, own_stances, _watch: watch }
    }

    pub fn stances(&self) -> &[Stance] {
        self.own_stances.as_deref().unwrap_or(&self.prepared.analysis.stances)
    }

    /// Where the model is in the world. A model that leaves the tree makes the set-up stale.
    pub fn placement_unless(&self, stale: &Stale) -> Option<Transform3D> {
        (!stale.get() && self.model.node.is_instance_valid()).then(|| self.model.node.get_global_transform())
    }

    /// `placement` is the model's.
    pub fn is_rescaled(&self, placement: &Transform3D) -> bool {
        (volume_of(placement) / self.scale.powi(3) - 1.0).abs() > SAME_VOLUME
    }

    /// In metres.
    pub fn height(&self) -> f32 {
        self.prepared.height * self.scale
    }

    /// A point of the world in model space. `None` if the model is scaled to nothing.
    pub fn to_model(&self, point: Vector3) -> Option<Vec3> {
        let placement = Some(placement_of(&self.model.node))
            .filter(|placement| placement.basis.determinant().is_normal())?;
        Some((placement.affine_inverse() * point).to_core())
    }

    /// A direction of the world as a level unit vector in model space, if it has a level part.
    pub fn level_direction(&self, direction: Vector3) -> Option<Vec3> {
        (placement_of(&self.model.node).basis.transposed() * direction).to_core().with_y(0.0).try_normalize()
    }

    pub fn find_stance(&self, name: &StringName) -> Result<usize, String> {
        let names = || self.stances().iter().map(|stance| stance.name.as_str());
        names().position(|known| *name == known).ok_or_else(|| {
            let known = names().collect::<Vec<_>>().join(", ");
            format!("there is no stance \"{name}\". Use one of {known}, or add it to the profile's stances.")
        })
    }

    /// The index and length of the hit clip.
    pub fn hit_reaction(&self) -> Option<(usize, f32)> {
        let index = *self.prepared.analysis.roles.get("hit")?;
        Some((index, self.prepared.action(&self.model, index).length))
    }
}

impl RustCharacterAnimator {
    /// Brings `setup` up to date.
    pub(super) fn refresh(&mut self) {
        let was_stale = self.link.stale.take();
        if !was_stale && self.setup.as_ref().is_some_and(|setup| setup.model.is_alive()) {
            return;
        }
        self.wake();
        let mut problems = Vec::new();
        let (profile, named_speeds) =
            (self.combined_profile(&mut problems), self.named_speeds(&mut problems));
        self.feelers = None;
        let old = self.setup.take();
        let found = Model::find(&self.to_gd().upcast(), &self.model_path);
        self.lacks_model = matches!(found, Err(Missing::Model));
        match found {
            Ok(model) => {
                let prepared = Prepared::of(&model, profile);
                problems.extend(prepared.analysis.problems.iter().cloned());
                // The editor can reload this library, which connections to Rust code do not survive.
                let watch =
                    (!Engine::singleton().is_editor_hint()).then(|| Watch::new(&model, &self.link.stale));
                let setup = Setup::new(model, prepared, named_speeds, watch, old.as_deref());
                let stance = setup.find_stance(&self.stance).map_err(|problem| problems.push(problem));
                self.live.borrow_mut().stance = stance.unwrap_or_default();
                self.setup = Some(Rc::new(setup));
            }
            Err(missing) => problems.push(missing.message()),
        }
        if old.as_ref().map(|old| Rc::as_ptr(&old.prepared))
            != self.setup.as_ref().map(|new| Rc::as_ptr(&new.prepared))
        {
            let mut live = self.live.borrow_mut();
            live.playback.forget_model();
            live.posture = Default::default();
        }
        if was_stale || old.is_some() || self.setup.is_some() {
            self.link.setups.update(|count| count.wrapping_add(1));
        }
        self.setup_problems = problems;
    }

    /// Brings `stage` up to date. Scripts may run meanwhile.
    pub(super) fn restage(&mut self) {
        self.adopt_anim_player();
        self.refresh();
        let wanted = self.setup.as_ref().map(|setup| (setup.model.clone(), setup.prepared.clone()));
        let is_right = |stage: &Stage| {
            wanted.as_ref().is_some_and(|(model, prepared)| {
                stage.model.is_alive() && stage.model == *model && Rc::ptr_eq(&stage.prepared, prepared)
            })
        };
        let (kept, old) = (self.stage.as_ref().is_some_and(is_right), self.stage.take());
        self.staged_setup = self.link.setups.get();
        let mut tree = self.to_gd().upcast::<AnimationTree>();
        let let_go = busy::let_go(self);
        if let Some(root) = wanted
            .as_ref()
            .map(|(model, _)| tree.get_path_to(&model.root))
            .filter(|root| *root != tree.get_root_node())
        {
            tree.set_root_node(&root);
        }
        let stage = if kept {
            old
        } else {
            if let Some(old) = old {
                Graph::remove(&mut tree);
                if old.model.is_alive() {
                    put_to_rest(&old.model, &old.prepared);
                }
            }
            wanted.map(|(model, prepared)| Stage::new(&mut tree, model, prepared))
        };
        drop(let_go);
        self.stage = stage;
        self.stage.iter_mut().for_each(Stage::look_for_modifiers);
    }

    /// While `anim_player` is set, the tree discards its own clips. It says which model is meant, so it becomes
    /// `model_path`.
    fn adopt_anim_player(&mut self) {
        let path = self.base().get_animation_player();
        if path.is_empty() {
            return;
        }
        let player = self.base().try_get_node_as::<AnimationPlayer>(&path);
        let holder = player
            .and_then(|player| player.get_parent())
            .filter(|holder| Some(holder) != self.base().get_parent().as_ref());
        let found = Model::find(&self.to_gd().upcast(), &self.model_path)
            .ok()
            .and_then(|model| model.player.get_parent());
        if let Some(holder) =
            holder.filter(|holder| self.model_path.is_empty() && Some(holder) != found.as_ref())
        {
            self.model_path = self.base().get_path_to(&holder);
        }
        self.stage = None;
        self.link.stale.set();
        self.base_mut().set_animation_player(&NodePath::default());
    }

    /// The index of the clip that a name stands for, and its action.
    pub(super) fn find_action(&mut self, name: &StringName) -> Option<(usize, Rc<Action>)> {
        self.refresh();
        let Setup { model, prepared, .. } = self.setup.as_deref()?;
        let found = prepared
            .analysis
            .resolve(&prepared.clips, &name.to_string())
            .map(|index| (index, prepared.action(model, index)));
        if found.is_none() {
            self.report(format!(
                "the model has no clip for \"{name}\", so nothing plays. Use a name from its AnimationPlayer, or give the role a clip in clip_names."
            ));
        }
        found
    }
}

//! A model as one character has it: the shared assets, at the instance's own scale and speeds.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::rig::{Mask, Masks, Trs};
use rust_character_core::animation::runtime::{AnimSet, ClipId, Origin, Sample, Slot, blend};

use super::hands::is_socket_mount;
use super::import::ModelAssets;
use super::model::ModelNodes;
use crate::convert::{ToCore, ToEngine};
use crate::dirty::Watch;
use crate::discovery::all_in;

/// A change of volume by less than this share is not one.
const SAME_VOLUME: f32 = 0.003;
/// Items are modelled for a character of this many metres.
const USUAL_HEIGHT: f32 = 1.8;

pub type BonePoses = Vec<(i32, Trs)>;

pub struct ModelInstance {
    pub nodes: ModelNodes,
    pub assets: Rc<ModelAssets>,
    /// With the inspector's speeds, if it gives any.
    pub set: Arc<AnimSet>,
    /// In metres.
    pub height: f32,
    /// From model space to metres.
    pub scale: f32,
    /// The same to the left and ahead, which differ for a stretched model.
    pub ground_scale: Vec2,
    /// Walking, running and crouched, in metres per second.
    pub travel_speeds: [f32; 3],
    _watch: Option<Watch>,
}

fn placement_of(model: &Gd<Node3D>) -> Transform3D {
    if model.is_inside_tree() { model.get_global_transform() } else { model.get_transform() }
}

/// Scale goes by volume, so that a squash leaves it as it is.
fn volume_of(placement: &Transform3D) -> f32 {
    Some(placement.basis.determinant().abs()).filter(|volume| volume.is_normal()).unwrap_or(1.0)
}

impl ModelInstance {
    pub(super) fn new(
        nodes: ModelNodes,
        assets: Rc<ModelAssets>,
        named_speeds: [Option<f32>; 2],
        watch: Option<Watch>,
        old: Option<&Self>,
    ) -> Self {
        let (placement, rig) = (placement_of(&nodes.model), &assets.analysis.rig);
        let scale = volume_of(&placement).cbrt();
        let along = |axis: Vec3| {
            Some((placement.basis.to_core() * axis).length()).filter(|length| length.is_normal())
        };
        // It may be in the middle of a squash.
        let unchanged = old.filter(|old| {
            old.nodes.ids() == nodes.ids() && Rc::ptr_eq(&old.assets, &assets) && !old.is_rescaled(&placement)
        });
        let measure =
            || Vec2::from_array([rig.left(), rig.forward()].map(|axis| along(axis).unwrap_or(scale)));
        let ground_scale = unchanged.map_or_else(measure, |old| old.ground_scale);
        let [walk, run] = named_speeds.map(|speed| speed.map(|speed| speed / ground_scale.y));
        let mut set = assets.set.clone();
        if walk.or(run).is_some() {
            Arc::make_mut(&mut set).stances = assets.analysis.stances_at(walk, run);
        }
        let travel_speeds = assets.analysis.travel_speeds(walk, run, ground_scale.y);
        Self {
            height: assets.height * scale,
            nodes,
            assets,
            set,
            scale,
            ground_scale,
            travel_speeds,
            _watch: watch,
        }
    }

    /// `placement` is the model's.
    pub fn is_rescaled(&self, placement: &Transform3D) -> bool {
        (volume_of(placement) / self.scale.powi(3) - 1.0).abs() > SAME_VOLUME
    }

    /// Where the model is drawn in this frame, which is between two physics ticks.
    pub fn drawn_placement(&self) -> Option<Transform3D> {
        let model =
            Some(&self.nodes.model).filter(|model| model.is_instance_valid() && model.is_inside_tree())?;
        Some(model.clone().get_global_transform_interpolated())
            .filter(|placement| placement.basis.determinant().is_normal())
    }

    /// A point of the world in model space. `None` if the model is scaled to nothing.
    pub fn to_model(&self, point: Vector3) -> Option<Vec3> {
        let placement = Some(placement_of(&self.nodes.model))
            .filter(|placement| placement.basis.determinant().is_normal())?;
        Some((placement.affine_inverse() * point).to_core())
    }

    /// A direction of the world as a level unit vector in model space, if it has a level part.
    pub fn level_direction(&self, direction: Vec3) -> Option<Vec3> {
        (placement_of(&self.nodes.model).basis.transposed() * direction.to_engine())
            .to_core()
            .with_y(0.0)
            .try_normalize()
    }

    pub fn find_stance(&self, name: &StringName) -> Result<usize, String> {
        let names = || self.set.stances.iter().map(|stance| stance.name.as_str());
        names().position(|known| *name == known).ok_or_else(|| {
            let known = names().collect::<Vec<_>>().join(", ");
            format!("there is no stance \"{name}\". Use one of {known}, or add it to `stances`.")
        })
    }

    pub fn has_action(&self, name: &str) -> bool {
        self.assets.analysis.resolve(self.assets.clips(), name).is_some()
    }

    /// The clip that a name or a role stands for, baked as an action.
    pub fn find_action(&self, name: &str) -> Option<ClipId> {
        self.action(name).ok()
    }

    /// As `find_action`, with why there is nothing to show.
    pub fn action(&self, name: &str) -> Result<ClipId, String> {
        let index = self.assets.analysis.resolve(self.assets.clips(), name).filter(|_| !name.is_empty());
        // A slash is what attack plays unless told otherwise, and any attack would do for one.
        let role = if name == "slash" { "attack" } else { name };
        self.assets.action(index.ok_or_else(|| format!(
            "the model has no clip for \"{role}\", so nothing plays. Use a name from its AnimationPlayer or clip_sources, or give the role a clip in clip_names."
        ))?)
    }

    pub fn find_mask(&self, name: &str) -> Result<Mask, String> {
        self.set.masks.named(name, &self.set.skeleton, &self.set.rig).ok_or_else(|| {
            format!(
                "the model has no bones for the mask \"{name}\". Use one of {}, or a bone's name.",
                Masks::NAMES.join(", ")
            )
        })
    }

    /// The scale of what it holds. That follows the model's, but only as far as it takes the character away from the
    /// usual height: a scale that turns centimetres into metres must not shrink a sword.
    pub fn item_scale(&self) -> f32 {
        let stature = self.height / USUAL_HEIGHT;
        self.scale.clamp(stature.min(1.0), stature.max(1.0))
    }

    /// An action's root motion in the facing frame, in metres.
    pub fn root_motion(&self, clip: ClipId) -> Vec<Vec3> {
        let scale = Vec3::new(self.ground_scale.x, self.scale, self.ground_scale.y);
        self.set.clip(clip).root_motion.iter().map(|&offset| offset * scale).collect()
    }

    /// Each skeleton with its bones' poses, `time` seconds into an action over the idle.
    pub fn bones_in(&self, clip: &str, mask: &str, time: f32) -> Vec<(Gd<Skeleton3D>, BonePoses)> {
        let sample = |clip, time: f32, origin| Sample {
            clip,
            time: time.into(),
            rate: 0.0,
            weight: 1.0,
            leads: false,
            origin,
        };
        let layer = Origin::Layer(
            Slot::Action,
            self.find_mask(mask).unwrap_or_else(|_| self.set.masks.whole_body.clone()),
        );
        let mut samples = vec![sample(self.set.stances[0].idle, 0.0, Origin::Idle)];
        samples.extend(self.find_action(clip).map(|clip| sample(clip, time, layer)));
        let (joints, mut locals) = (self.assets.joints(), Vec::new());
        blend(&self.set, &samples, 0.0, &mut locals);
        let locals = joints.in_engine(&locals);
        let posed = |range: &std::ops::Range<usize>| {
            let bones =
                range.clone().filter_map(|joint| Some((joints.addresses[joint].bone?, locals[joint])));
            Some((self.nodes.model.try_get_node_as(&joints.addresses[range.start].node)?, bones.collect()))
        };
        joints.skeletons.iter().filter_map(posed).collect()
    }

    /// The one that has the hips.
    pub fn skeleton(&self) -> Option<Gd<Skeleton3D>> {
        let address = &self.assets.joints().addresses[self.set.rig.hips?];
        address
            .bone
            .and_then(|_| self.nodes.model.try_get_node_as(&address.node))
            .filter(|skeleton: &Gd<Skeleton3D>| skeleton.is_inside_tree())
    }

    /// What the model came with in its hands, such as a sword.
    pub fn hand_props(&self) -> Vec<Gd<BoneAttachment3D>> {
        let (skeleton, hands) = (&self.set.skeleton, &self.set.rig.hands);
        let mut props = all_in::<BoneAttachment3D>(&self.nodes.model.clone().upcast());
        props.retain(|prop| {
            let joint = skeleton.find(&prop.get_bone_name().to_string());
            !is_socket_mount(prop)
                && prop.get_parent().is_some_and(|parent| parent.try_cast::<Skeleton3D>().is_ok())
                && joint.is_some_and(|joint| hands.iter().any(|&hand| skeleton.is_within(joint, hand)))
        });
        props
    }
}

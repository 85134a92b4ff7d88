//! The engine's physical bones while a character is a ragdoll.

use std::f32::consts::FRAC_PI_2;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::physical_bone_3d::JointType;
use godot::classes::{
    CapsuleShape3D, CollisionShape3D, PhysicalBone3D, PhysicalBoneSimulator3D, PinJoint3D, Skeleton3D,
};
use godot::prelude::*;
use rust_character_core::animation::rig::{Limits, RagdollPart, Trs};
use rust_character_core::movement::traversal::Knockdown;

use crate::animator::ModelInstance;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::{all_in, children_of_type};

/// In kilograms, for a leg of this many metres.
const ADULT: (f32, f32) = (70.0, 0.9);
const FRICTION: f32 = 0.7;
/// Slack muscles still slow a limb.
const ANGULAR_DAMP: f32 = 2.5;

#[derive(Default)]
pub struct Ragdoll {
    /// Each with its joint. The topmost comes first.
    bones: Vec<(usize, Gd<PhysicalBone3D>)>,
    simulator: Option<Gd<PhysicalBoneSimulator3D>>,
    /// The model's own simulator was active already, or None if it is ours.
    was_active: Option<bool>,
    /// In metres.
    leg: f32,
    /// The body's, in the last tick.
    velocity: Vec3,
}

impl Ragdoll {
    /// It adds nodes, so scripts may run. One for a model with no skeleton does nothing.
    pub fn start(
        model: Option<Rc<ModelInstance>>,
        mask: u32,
        gravity_scale: f32,
        velocity: Vec3,
        up: Vec3,
    ) -> Self {
        let Some((mut skeleton, model)) = model.and_then(|model| Some((model.skeleton()?, model))) else {
            return Self::default();
        };
        let has_bones = |simulator: &Gd<PhysicalBoneSimulator3D>| {
            children_of_type::<PhysicalBone3D>(&simulator.clone().upcast()).next().is_some()
        };
        let own = children_of_type(&skeleton.clone().upcast())
            .find(|simulator| has_bones(simulator) && !simulator.is_queued_for_deletion());
        let was_active = own.as_ref().map(|own| own.is_active());
        let mut simulator = own.unwrap_or_else(|| build(&model, &mut skeleton, mask, gravity_scale));
        let joint_of = |bone: Gd<PhysicalBone3D>| {
            Some((model.set.skeleton.find(&bone.get("bone_name").to_string())?, bone))
        };
        let mut bones: Vec<_> =
            all_in(&simulator.clone().upcast()).into_iter().filter_map(joint_of).collect();
        bones.sort_by_key(|(joint, _)| *joint);
        simulator.set_active(true);
        simulator.physical_bones_start_simulation();
        let leg = model.set.rig.leg_length * model.scale;
        let hips = bones.first().map_or(Vector3::ZERO, |(_, bone)| bone.get_global_position());
        for (_, bone) in &mut bones {
            let from_hips = (bone.get_global_position() - hips).to_core();
            bone.set_linear_velocity(
                (velocity + Knockdown::topple(velocity, from_hips, up, leg)).to_engine(),
            );
            bone.set_angular_velocity(Vector3::ZERO);
            bone.reset_physics_interpolation();
        }
        Self { bones, simulator: Some(simulator), was_active, leg, velocity }
    }

    /// Keeps it with the body. Returns false if it is lost, as after a teleport, and has to start again.
    pub fn follow(&mut self, sole: Vec3, velocity: Vec3, up: Vec3, dt: f32) -> bool {
        if !self.bones.iter().all(|(_, bone)| bone.is_instance_valid() && bone.is_inside_tree()) {
            return false;
        }
        let Some((_, hips)) = self.bones.first() else { return true };
        let (hips, slip) =
            (hips.get_global_position().to_core(), hips.get_linear_velocity().to_core() - velocity);
        let kick = velocity - std::mem::replace(&mut self.velocity, velocity);
        let Some(pull) = Knockdown::tether(hips - sole, slip, kick, up, self.leg, dt) else { return false };
        for (_, bone) in self.bones.iter_mut().filter(|_| pull != Vec3::ZERO) {
            let from_hips = bone.get_global_position().to_core() - hips;
            let impulse = (pull + Knockdown::topple(kick, from_hips, up, self.leg)) * bone.get_mass();
            bone.apply_central_impulse(impulse.to_engine());
        }
        true
    }

    /// Gives where its joints were, in world space.
    pub fn stop(self) -> Vec<(usize, Transform3D)> {
        let bones = self.bones.iter().filter(|(_, bone)| bone.is_instance_valid() && bone.is_inside_tree());
        let joints = bones
            .map(|(joint, bone)| {
                (*joint, bone.get_global_transform() * bone.get_body_offset().affine_inverse())
            })
            .collect();
        if let Some(mut simulator) = self.simulator.filter(Gd::is_instance_valid) {
            simulator.set_active(self.was_active.unwrap_or_default());
            simulator.physical_bones_stop_simulation();
            if self.was_active.is_none() {
                simulator.queue_free();
            }
        }
        joints
    }
}

fn build(
    model: &ModelInstance,
    skeleton: &mut Gd<Skeleton3D>,
    mask: u32,
    gravity_scale: f32,
) -> Gd<PhysicalBoneSimulator3D> {
    let (set, mut simulator) = (&model.set, PhysicalBoneSimulator3D::new_alloc());
    simulator.set_name("RustCharacterRagdoll");
    skeleton.add_child(&simulator);
    let mass = ADULT.0 * (set.rig.leg_length * model.scale / ADULT.1).powi(3);
    let (parts, to_world) = (set.rig.ragdoll(&set.standing_pose()), model.nodes.model.get_global_transform());
    let mut bones: Vec<Gd<PhysicalBone3D>> = Vec::new();
    for part in &parts {
        let mut bone = bone_for(part, model.scale);
        bone.set("bone_name", &set.skeleton.joints[part.joint].name.to_variant());
        bone.set_mass((part.mass * mass).max(f32::EPSILON));
        bone.set_gravity_scale(gravity_scale);
        bone.set_collision_mask(mask);
        simulator.add_child(&bone);
        // A joint's limits count from how its two bodies stand when it is made.
        let neutral = (to_world * transform_of(part.neutral)).to_core();
        bone.set_global_transform(transform_of(Trs { scale: Vec3::ONE, ..neutral }));
        limit(&mut bone, part.limits);
        let parent = part
            .parent
            .and_then(|parent| parts.iter().position(|part| part.joint == parent))
            .map(|index| &bones[index]);
        let is_above = |parent: &&Gd<PhysicalBone3D>| {
            std::iter::successors(Some(bone.get_bone_id()), |&bone| {
                (bone >= 0).then(|| skeleton.get_bone_parent(bone))
            })
            .any(|above| above == parent.get_bone_id())
        };
        // The engine joins only bones that hang from each other, which on some rigs the limbs do not.
        if let Some(parent) = parent.filter(|parent| !is_above(parent)) {
            let mut pin = PinJoint3D::new_alloc();
            bone.set_joint_type(JointType::NONE);
            pin.set_position(bone.get_body_offset().affine_inverse().origin);
            pin.set_node_a("..");
            pin.set_node_b(&format!("../../{}", parent.get_name()));
            bone.add_child(&pin);
        }
        bones.push(bone);
    }
    simulator
}

/// `scale` turns model space into metres. The body has no scale, whatever its bone has.
fn bone_for(part: &RagdollPart, scale: f32) -> Gd<PhysicalBone3D> {
    let (mut bone, mut collider, mut capsule) =
        (PhysicalBone3D::new_alloc(), CollisionShape3D::new_alloc(), CapsuleShape3D::new_gd());
    capsule.set_radius(part.radius * scale);
    capsule.set_height(part.length.max(2.0 * part.radius) * scale);
    collider.set_shape(&capsule);
    collider.set_rotation(Vector3::BACK * FRAC_PI_2);
    bone.set_name(&format!("Part{}", part.joint));
    bone.add_child(&collider);
    bone.set_body_offset(transform_of(Trs { scale: part.offset.scale / scale, ..part.offset }));
    bone.set_collision_layer(0);
    bone.set_friction(FRICTION);
    bone.set_angular_damp(ANGULAR_DAMP);
    bone
}

fn limit(bone: &mut Gd<PhysicalBone3D>, limits: Limits) {
    let (kind, angles) = match limits {
        Limits::Free => return,
        Limits::Cone { swing, twist } => (JointType::CONE, [("swing_span", swing), ("twist_span", twist)]),
        Limits::Hinge([unbend, bend]) => {
            (JointType::HINGE, [("angular_limit_lower", -bend), ("angular_limit_upper", unbend)])
        }
    };
    bone.set_joint_type(kind);
    for (name, angle) in angles {
        bone.set(&format!("joint_constraints/{name}"), &angle.to_degrees().to_variant());
    }
    if kind == JointType::HINGE {
        bone.set("joint_constraints/angular_limit_enabled", &true.to_variant());
    }
}

fn transform_of(Trs { position, rotation, scale }: Trs) -> Transform3D {
    Transform3D::new(
        Basis::from_quaternion(rotation.normalize().to_engine()) * Basis::from_scale(scale.to_engine()),
        position.to_engine(),
    )
}

//! Looks at the ground under the feet. It does so on physics ticks, the only time that every project allows it.

use std::borrow::Cow;

use glam::{Affine3A, Vec3};
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D};
use godot::prelude::*;
use rust_character_core::animation::post::{Ground, GroundHit};
use rust_character_core::animation::rig::{Leg, Side, Trs};

use super::instance::ModelInstance;
use crate::convert::{ToCore, ToEngine};
use crate::direct::Direct;
use crate::discovery::alive;
use crate::world::{self, RayFilter, RayHit};

/// Physics interpolation draws a model a tick behind where scripts and colliders find it. Feet and hands are held this
/// share of a tick ahead of the drawn model, so that they slip little for either.
pub const TICK_LEAD: f32 = 0.5;
/// Hits within this many metres of one plane, with normals that differ by no more, are on the same surface.
const SAME_SURFACE: f32 = 0.001;
/// A probe that stays within these metres on one surface looks again only once in this many ticks.
const SAME_PLACE: f32 = 0.02;
const RECHECK_TICKS: usize = 7;

/// The signal's name, made once for all animators.
struct FootstepName(StringName);

impl Default for FootstepName {
    fn default() -> Self {
        Self("footstep".into())
    }
}

#[derive(Default)]
pub struct GroundProbe {
    pub foot_ik: bool,
    /// The foot that came down since the last physics tick.
    pub step: Option<Side>,
    cache: Option<Box<RayCache>>,
    /// What the last physics tick found, in the space of the ground.
    surfaces: [[Option<Surface>; 2]; 2],
    /// What it stands on, if that can move. Otherwise the ground's space is the world's.
    platform: Option<Gd<Node3D>>,
    /// Where the model was last drawn, in the space of the ground.
    drawn: Option<Transform3D>,
    /// Where the last physics tick put it, likewise.
    ticked: Option<Transform3D>,
    /// `TICK_LEAD` of that tick's move, in model space, and what that was when the model was last drawn.
    leads: [Transform3D; 2],
}

impl GroundProbe {
    pub fn forget_body(&mut self) {
        self.cache = None;
    }

    /// For this frame. It must be asked in each, with `places_feet` off too.
    pub fn ground(&mut self, model: &ModelInstance, places_feet: bool) -> Option<Ground> {
        let placement = places_feet.then(|| model.drawn_placement()).flatten();
        let drawn =
            placement.map(|placement| placement_of(&self.platform, true).affine_inverse() * placement);
        let before = std::mem::replace(&mut self.drawn, drawn);
        let (to_model, normal_to_model) = (drawn?.affine_inverse(), drawn?.basis.transposed());
        let in_model = |surface: Surface| {
            let normal = (normal_to_model * surface.normal).to_core().try_normalize()?;
            Some(GroundHit { point: (to_model * surface.position).to_core(), normal })
        };
        let [lead, last_lead] = self.leads;
        self.leads[1] = lead;
        let moved = before
            .filter(|before| Some(*before) != drawn || lead != last_lead)
            .map_or(Transform3D::IDENTITY, |before| lead.affine_inverse() * to_model * before * last_lead);
        let [x, y, z] = moved.basis.to_cols().map(|axis| axis.to_core().into());
        Some(Ground {
            hits: self.surfaces.map(|foot| foot.map(|surface| surface.and_then(in_model))),
            moved: Affine3A::from_cols(x, y, z, moved.origin.to_core().into()),
        })
    }

    /// Returns whether anything listens for it.
    pub fn await_step(&mut self, animator: &Object, side: Side) -> bool {
        let is_heard = world::with(|FootstepName(name)| animator.has_connections(&*name));
        self.step = is_heard.then_some(side).or(self.step);
        is_heard
    }

    /// Looks under the `probes`, and gives the footstep that is due. `read_pose` is asked only for that.
    pub fn probe<'a>(
        &mut self,
        model: &ModelInstance,
        probes: Option<[[Vec3; 2]; 2]>,
        read_pose: impl FnOnce() -> Cow<'a, [Trs]>,
    ) -> Option<(Side, Vector3, Option<Gd<Object>>)> {
        // The probes and the pose are in the space of the model as it was last drawn, and it has moved since.
        let drawn = self.drawn.map(|drawn| placement_of(&self.platform, false) * drawn);
        let (step, mut probe) = (self.step.take(), FootRays::new(model, drawn, &mut self.cache)?);
        let surfaces = probes.map(|probes| probe.ground_under(probes)).unwrap_or_default();
        if let Some(floor) = probe.cache.new_floor.take() {
            let platform = Gd::<Node3D>::try_from_instance_id(floor).ok().filter(can_move);
            let [from, to] = [&self.platform, &platform].map(|platform| placement_of(platform, true));
            [self.drawn, self.ticked] =
                [self.drawn, self.ticked].map(|placement| Some(to.affine_inverse() * from * placement?));
            self.platform = platform;
        }
        let to_ground = placement_of(&self.platform, false).affine_inverse();
        let is_interpolated = self.drawn.is_some() && model.nodes.model.is_physics_interpolated_and_enabled();
        let ticked = is_interpolated.then(|| to_ground * model.nodes.model.get_global_transform());
        let before = std::mem::replace(&mut self.ticked, ticked).filter(|before| Some(*before) != ticked);
        self.leads[0] =
            before.zip(ticked).map_or(Transform3D::IDENTITY, |(before, now)| lead_of(before, now));
        let on_ground = |surface: Surface| Surface {
            position: to_ground * surface.position,
            normal: to_ground.basis * surface.normal,
        };
        self.surfaces = surfaces.map(|foot| foot.map(|surface| surface.map(on_ground)));
        let (position, collider) = probe.footfall(step?, &read_pose());
        Some((step?, position, collider))
    }
}

/// `TICK_LEAD` of the level move and the turn from one placement to the next.
fn lead_of(before: Transform3D, now: Transform3D) -> Transform3D {
    let whole = Some(before)
        .filter(|before| before.basis.determinant().is_normal())
        .map_or(Transform3D::IDENTITY, |before| before.affine_inverse() * now);
    let turn = whole.basis.col_c().x.atan2(whole.basis.col_c().z);
    Transform3D::new(
        Basis::from_axis_angle(Vector3::UP, turn * TICK_LEAD),
        Vector3 { y: 0.0, ..whole.origin * TICK_LEAD },
    )
}

fn can_move(floor: &Gd<Node3D>) -> bool {
    floor.is_class("AnimatableBody3D") || (floor.is_class("PhysicsBody3D") && !floor.is_class("StaticBody3D"))
}

fn placement_of(platform: &Option<Gd<Node3D>>, as_drawn: bool) -> Transform3D {
    let platform = alive(platform).filter(|platform| platform.is_inside_tree());
    let placement = platform.map(|mut node| {
        if as_drawn { node.get_global_transform_interpolated() } else { node.get_global_transform() }
    });
    placement.filter(|placement| placement.basis.determinant().is_normal()).unwrap_or(Transform3D::IDENTITY)
}

/// What the rays keep from one tick to the next.
struct RayCache {
    filter: RayFilter,
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// The character's body, whose mask the rays use.
    body: Option<Gd<CollisionObject3D>>,
    /// The body's mask and layers, and the revision of the bodies beneath it, that `filter` is for.
    filtered: Option<([i64; 2], u32)>,
    /// What the ray nearest to the body last hit, and that if it is news.
    floor: Option<InstanceId>,
    new_floor: Option<InstanceId>,
    /// For each foot, the surface that was under both its probes.
    surfaces: [Option<Surface>; 2],
    /// Over such a surface, the two take turns to check that it goes on.
    ticks: usize,
    /// Where each probe last looked.
    places: [[Vector3; 2]; 2],
}

impl RayCache {
    fn new(model: &Gd<Node3D>) -> Self {
        let mut above = std::iter::successors(model.get_parent(), |node| node.get_parent());
        let body = above.find_map(|node| node.try_cast::<CollisionObject3D>().ok());
        Self {
            filter: RayFilter { mask: u32::MAX, ..RayFilter::default() },
            space: None,
            body,
            filtered: None,
            floor: None,
            new_floor: None,
            surfaces: [None; 2],
            ticks: 0,
            places: [[Vector3::ZERO; 2]; 2],
        }
    }
}

/// In world space.
#[derive(Clone, Copy)]
struct Surface {
    position: Vector3,
    normal: Vector3,
}

impl Surface {
    fn goes_on_to(&self, other: &Self) -> bool {
        self.normal.dot(other.position - self.position).abs() < SAME_SURFACE
            && self.normal.distance_to(other.normal) < SAME_SURFACE
    }
}

/// Casts against whatever the character's body collides with.
struct FootRays<'a> {
    model: &'a ModelInstance,
    cache: &'a mut RayCache,
    model_to_world: Transform3D,
}

impl<'a> FootRays<'a> {
    fn new(
        instance: &'a ModelInstance,
        drawn: Option<Transform3D>,
        cache: &'a mut Option<Box<RayCache>>,
    ) -> Option<Self> {
        let model = Some(&instance.nodes.model)
            .filter(|model| model.is_instance_valid() && model.is_inside_tree())?;
        let cache = cache.get_or_insert_with(|| RayCache::new(model).into());
        if let Some((body, direct)) =
            cache.body.as_ref().and_then(|body| Some((body, Direct::checked(body)?)))
        {
            let layers = [direct.get_collision_mask(), direct.get_collision_layer()];
            let filtered = Some((layers, world::own_bodies_revision()));
            if std::mem::replace(&mut cache.filtered, filtered) != filtered {
                cache.filter = RayFilter::through(body, layers[0] as u32);
            }
        }
        // A viewport can be given another world.
        if cache.ticks.is_multiple_of(RECHECK_TICKS)
            || !cache.space.as_ref().is_some_and(Gd::is_instance_valid)
        {
            cache.space = world::space_of(model);
        }
        Some(Self {
            model: instance,
            cache,
            model_to_world: drawn.unwrap_or_else(|| model.get_global_transform()),
        })
    }

    /// `point` is in model space.
    fn cast(&self, point: Vec3) -> Option<RayHit> {
        let ends =
            GroundHit::probe(&self.model.set.rig, point).map(|end| self.model_to_world * end.to_engine());
        world::cast_through_players(self.cache.space.as_ref()?, &self.cache.filter, ends)
    }

    fn surface_under(&mut self, point: Vec3, is_nearest: bool) -> Option<Surface> {
        let hit = self.cast(point);
        if is_nearest {
            let floor = hit.and_then(|hit| hit.collider);
            self.cache.new_floor = floor.filter(|&floor| self.cache.floor.replace(floor) != Some(floor));
        }
        hit.map(|hit| Surface { position: hit.point, normal: hit.normal })
    }

    fn ground_under(&mut self, feet: [[Vec3; 2]; 2]) -> [[Option<Surface>; 2]; 2] {
        self.cache.ticks = self.cache.ticks.wrapping_add(1);
        let (ticks, turn) = (self.cache.ticks, self.cache.ticks % 2);
        let nearest = usize::from(feet[1][turn].length_squared() < feet[0][turn].length_squared());
        let are_one =
            |a: Option<Surface>, b: Option<Surface>| a.zip(b).is_some_and(|(a, b)| a.goes_on_to(&b));
        [0, 1].map(|foot| {
            let (place, known) =
                (self.model_to_world * feet[foot][turn].to_engine(), self.cache.surfaces[foot]);
            let is_planted = place.distance_to(self.cache.places[foot][turn]) < SAME_PLACE;
            if known.is_some() && is_planted && ticks % RECHECK_TICKS != foot {
                return [known; 2];
            }
            let mut surfaces = [self.surface_under(feet[foot][turn], foot == nearest); 2];
            if !are_one(known, surfaces[turn]) {
                surfaces[turn ^ 1] = self.surface_under(feet[foot][turn ^ 1], false);
                self.cache.surfaces[foot] = surfaces[turn].filter(|_| are_one(surfaces[0], surfaces[1]));
            }
            self.cache.places[foot][turn] = place;
            surfaces
        })
    }

    fn footfall(&mut self, side: Side, locals: &[Trs]) -> (Vector3, Option<Gd<Object>>) {
        let (rig, skeleton) = (&self.model.set.rig, &self.model.set.skeleton);
        let ankle = |leg: &Leg| leg.contacts(|joint| skeleton.place(joint, |joint| locals[joint]))[0];
        let foot = rig.legs.get(side as usize).map_or(Vec3::ZERO, ankle).with_y(rig.floor);
        match self.cast(foot) {
            Some(hit) => (hit.point, hit.collider()),
            // A foot may come down past a ledge that the body still stands on.
            None => (
                self.model_to_world * foot.to_engine(),
                self.cast(Vec3::Y * rig.floor).and_then(|hit| hit.collider()),
            ),
        }
    }
}

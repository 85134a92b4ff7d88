//! `RustCharacterNavigator`.

use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::kit::grid::Grid;
use rust_character_core::kit::route::{Progress, Route, avoid};

use super::navigation::Map;
use super::{NO_CHARACTER, character_of};
use crate::busy::Busy;
use crate::controller::RustCharacterController;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;
use crate::problems::Problems;
use crate::world::{self, Periodic};

/// Seconds from one correction of its course to the next.
const STEER_INTERVAL: f32 = 0.067;
/// It waits this many seconds for a region's mesh, which the engine builds in the background.
const MESH_PATIENCE: f32 = 5.0;
/// A region joins the map a tick or two after it enters the tree.
const REGION_PATIENCE: f32 = 0.2;
/// A steady course is the cheapest to move and to pose, so it is not corrected by less than this many radians.
const LEAST_CORRECTION: f32 = 0.05;
/// It plans again this many times when it is stuck, if others are near or it has come `REPLAN_DISTANCE` metres.
const TRIES: u8 = 5;
const REPLAN_DISTANCE: f32 = 0.5;
/// A swerve is checked against the mesh this many metres ahead.
const SWERVE_REACH: f32 = 0.5;
const CROWD_CELL_METRES: f32 = 4.0;

/// Each living navigator, with its world.
struct Crowd(Grid<[InstanceId; 2]>);

impl Default for Crowd {
    fn default() -> Self {
        Self(Grid::new(CROWD_CELL_METRES))
    }
}

/// The last world that was found to have no mesh. A crowd warns of it once.
#[derive(Default)]
struct BareWorld(Option<InstanceId>);

enum Trip {
    Planning { waited: f32 },
    Walking(Route),
}

/// Walks a scripted character to a point, along the level's navigation mesh and round other navigators.
///
/// Put it under a `RustCharacterController` whose `player_controlled` is off. It sets `move_direction` only while it
/// is on its way. Set `sprint_held` to run.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterNavigator {
    /// How near to the point counts as having arrived.
    #[export(range = (0.05, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.4)]
    arrival_distance: f32,
    /// It steers round other navigators that are nearer than this. At 0 it ignores them.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 2.0)]
    personal_space: f32,
    /// The navigation layers that it may use.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: u32,

    goal: Vec3,
    trip: Option<Trip>,
    planned_at: Vec3,
    tries_left: u8,
    has_mesh: bool,
    character: Option<Gd<RustCharacterController>>,
    /// Its entry in `CROWD`, and where that is.
    member: Option<[InstanceId; 2]>,
    place: Option<Vec3>,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl RustCharacterNavigator {
    /// Emitted when it reaches the point.
    #[signal]
    fn arrived();
    /// Emitted when it cannot. `reason` is `unreachable` (it went as near as the mesh allows), `stuck` or `died`.
    #[signal]
    fn failed(reason: StringName);

    /// Sets out for a global position, in place of any earlier one. `arrived` or `failed` follows on a later tick.
    #[func]
    pub fn move_to(&mut self, point: Vector3) {
        if point.is_finite() {
            (self.goal, self.trip) = (point.to_core(), Some(Trip::Planning { waited: 0.0 }));
            self.tries_left = TRIES;
        } else {
            self.report(
                "`move_to` was given NaN or infinity, which it ignored. Look for a division by zero.",
            );
        }
    }

    /// Stops where it is, with no signal.
    #[func]
    pub fn stop(&mut self) {
        if let Some(mut character) = self.trip.take().and(alive(&self.character)) {
            character.bind_mut().set_move_direction(Vector3::ZERO);
        }
    }

    /// Whether it is on its way.
    #[func]
    pub fn is_moving(&self) -> bool {
        self.trip.is_some()
    }
}

#[godot_api]
impl INode for RustCharacterNavigator {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => {
                world::stop_timer(self.base().instance_id());
                self.stop();
                self.stand_at(None);
            }
            _ => {}
        }
    }
}

#[godot_dyn]
impl Periodic for RustCharacterNavigator {
    fn update(&mut self, dt: f32) {
        let _busy = Busy::new(self);
        let Some(mut character) = alive(&self.character) else { return };
        let feet = character.get_global_position().to_core();
        let (is_dead, course, (top_speed, braking)) = {
            let character = character.bind();
            (
                character.state() == StateName::Dead,
                character.get_move_direction().to_core(),
                character.top_speed_and_braking(),
            )
        };
        self.stand_at((!is_dead).then_some(feet));
        if is_dead && self.is_moving() {
            return self.fail("died");
        }
        if let Some(Trip::Planning { waited }) = self.trip {
            self.trip = Some(self.plan(&character, waited + dt));
        }
        let Some(Trip::Walking(route)) = &mut self.trip else { return };
        let progress = route.follow(feet, self.arrival_distance, dt);
        let (is_lost, limit) = (route.is_left(feet), route.speed_limit(feet, braking, STEER_INTERVAL));
        // One that the mesh does not reach would be lost again at once.
        let has_moved = feet.distance(self.planned_at) > REPLAN_DISTANCE;
        match progress {
            Progress::Toward(_) | Progress::Stuck
                if has_moved && (is_lost || progress == Progress::Stuck) && self.tries_left > 0 =>
            {
                self.tries_left -= u8::from(!is_lost);
                self.trip = Some(self.plan(&character, 0.0));
            }
            Progress::Stuck if self.tries_left > 0 && self.bend(Vec3::X, feet) != Vec3::X => {
                // Others are in the way, and they move.
                self.tries_left -= 1;
                self.trip = Some(self.plan(&character, 0.0));
            }
            Progress::Toward(straight) => {
                let bent = self.bend(straight, feet);
                let is_aside = bent.distance(straight) > LEAST_CORRECTION;
                let heading = if is_aside { self.kept_on_mesh(&character, bent, feet) } else { bent };
                let heading = heading.clamp_length_max(limit / top_speed.max(f32::EPSILON));
                if heading.distance(course) * top_speed.max(1.0).sqrt() > LEAST_CORRECTION {
                    character.bind_mut().set_move_direction(heading.to_engine());
                }
            }
            Progress::Unreachable => self.fail("unreachable"),
            Progress::Stuck => self.fail("stuck"),
            Progress::Arrived => {
                self.stop();
                self.signals().arrived().emit();
            }
        }
    }
}

impl RustCharacterNavigator {
    fn enter(&mut self) {
        self.character = character_of(&self.to_gd().upcast());
        let Some(world) = self.character.as_ref().and_then(|character| character.get_world_3d()) else {
            return self.report(NO_CHARACTER);
        };
        self.member = Some([self.base().instance_id(), world.instance_id()]);
        world::start_timer(self.to_gd().into_dyn().upcast(), STEER_INTERVAL);
    }

    fn stand_at(&mut self, place: Option<Vec3>) {
        let before = std::mem::replace(&mut self.place, place);
        if let Some(member) = self.member.filter(|_| before != place) {
            world::with(|Crowd(crowd)| crowd.shift(member, before, place));
        }
    }

    fn plan(&mut self, character: &Gd<RustCharacterController>, waited: f32) -> Trip {
        if character.bind().player_controlled && character.bind().input_enabled {
            self.report("the player steers its character. Turn the controller's `player_controlled` off.");
        }
        let (mut map, from) = (Map::around(&character.clone().upcast()), character.get_global_position());
        self.planned_at = from.to_core();
        let path = map.as_mut().map(|map| map.path(from, self.goal.to_engine(), self.navigation_layers));
        self.has_mesh = path.as_ref().is_some_and(|path| !path.is_empty());
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            return Trip::Walking(Route::new(path, self.goal));
        }
        let world = self.member.map(|[_, world]| world);
        let patience =
            if map.is_some_and(|mut map| map.has_regions()) { MESH_PATIENCE } else { REGION_PATIENCE };
        if waited < patience && world::with(|BareWorld(bare)| *bare) != world {
            return Trip::Planning { waited };
        }
        if world::with(|BareWorld(bare)| std::mem::replace(bare, world)) != world {
            self.report(
                "the level has no navigation mesh, so characters walk in straight lines. Add a NavigationRegion3D, and bake it.",
            );
        }
        Trip::Walking(Route::new(vec![self.goal], self.goal))
    }

    fn bend(&self, heading: Vec3, feet: Vec3) -> Vec3 {
        let Some([own, world]) = self.member.filter(|_| self.personal_space > 0.0) else { return heading };
        world::with(|Crowd(crowd)| {
            let others = crowd
                .within(feet, self.personal_space)
                .filter(|([id, theirs], _)| *id != own && *theirs == world);
            avoid(heading, others.map(|(_, place)| place - feet), self.personal_space)
        })
    }

    /// Others must not steer it into a wall or off a ledge.
    fn kept_on_mesh(&self, character: &Gd<RustCharacterController>, heading: Vec3, feet: Vec3) -> Vec3 {
        let wanted = feet + heading.normalize_or_zero() * SWERVE_REACH;
        let mut map = Map::around(&character.clone().upcast()).filter(|_| self.has_mesh);
        let nearest = map.as_mut().and_then(|map| map.nearest(wanted.to_engine()));
        nearest.map_or(heading, |point| {
            ((point - feet).with_y(0.0) / SWERVE_REACH).clamp_length_max(1.0) * heading.length()
        })
    }

    fn fail(&mut self, reason: &str) {
        let _busy = Busy::new(self);
        self.stop();
        self.signals().failed().emit(reason);
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

//! `RustCharacterNavigator`.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::kit::avoidance::Agent;
use rust_character_core::kit::grid::Grid;
use rust_character_core::kit::route::{Progress, Route};

use super::link::LinkCrosser;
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
const TRIES: u8 = 10;
const REPLAN_DISTANCE: f32 = 0.5;
/// A swerve is checked against the mesh this many metres ahead.
const SWERVE_REACH: f32 = 0.5;
/// It may leave the mesh by this many metres, as a mesh keeps further than that from walls and ledges.
const MESH_SLACK: f32 = 0.15;
const CROWD_CELL_METRES: f32 = 4.0;

/// Each living navigator, with its world, and how it last moved.
struct Crowd {
    grid: Grid<[InstanceId; 2]>,
    agents: HashMap<InstanceId, Agent>,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { grid: Grid::new(CROWD_CELL_METRES), agents: HashMap::new() }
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
/// is on its way. Set `sprint_held` to run. On a NavigationLink3D it jumps, drops, mantles or climbs, as far as the character can.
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
    /// Its entry in the crowd.
    member: Option<[InstanceId; 2]>,
    agent: Option<Agent>,
    crosser: LinkCrosser,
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
            self.crosser.leave(&mut character);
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
                self.stand_as(None);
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
        let wanted = self.agent.filter(|_| self.is_moving()).map_or(Vec3::ZERO, |agent| agent.wanted);
        let (is_dead, course, (top_speed, braking), agent) = {
            let character = character.bind();
            (
                character.state() == StateName::Dead,
                character.get_move_direction().to_core(),
                character.top_speed_and_braking(),
                Agent {
                    position: feet,
                    velocity: character.travel_velocity(),
                    radius: character.radius(),
                    wanted,
                },
            )
        };
        self.stand_as((!is_dead).then_some(agent));
        if is_dead && self.is_moving() {
            return self.fail("died");
        }
        if let Some(Trip::Planning { waited }) = self.trip {
            self.trip = Some(self.plan(&character, waited + dt));
        }
        let Some(Trip::Walking(route)) = &mut self.trip else { return };
        let progress = route.follow(feet, self.arrival_distance, dt);
        let (is_held_up, link) = (route.is_held_up(), route.link());
        if link.is_none() || !matches!(progress, Progress::Toward(_)) {
            self.crosser.leave(&mut character);
        }
        let is_swimming_across = link.is_some() && character.bind().state() == StateName::Swim;
        let (is_lost, limit) =
            (route.is_left(feet) && !is_swimming_across, route.speed_limit(feet, braking, STEER_INTERVAL));
        // One that the mesh does not reach would be lost again at once.
        let has_moved = feet.distance(self.planned_at) > REPLAN_DISTANCE;
        let is_stuck = progress == Progress::Stuck;
        // Others who are in the way will move.
        let may_retry =
            (has_moved && (is_lost || is_stuck)) || (is_stuck && !self.neighbours(feet).is_empty());
        match progress {
            Progress::Toward(_) | Progress::Stuck if may_retry && self.tries_left > 0 => {
                self.tries_left -= u8::from(!(is_lost && has_moved));
                self.trip = Some(self.plan(&character, 0.0));
            }
            Progress::Toward(_) if let Some(ends) = link => {
                self.crosser.steer(&mut character, ends, is_held_up, STEER_INTERVAL)
            }
            Progress::Toward(straight) => {
                let top_speed = top_speed.max(f32::EPSILON);
                let straight = straight.clamp_length_max(limit / top_speed);
                let others = self.neighbours(feet);
                let wanted = agent.giving_way(straight * top_speed, if is_held_up { &others } else { &[] });
                self.stand_as(Some(Agent { wanted, ..agent }));
                let bent = agent.avoiding(wanted, &others) / top_speed;
                let is_aside = bent.distance(straight) > LEAST_CORRECTION;
                let heading = if is_aside { self.kept_on_mesh(&character, bent, feet) } else { bent };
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

    fn stand_as(&mut self, agent: Option<Agent>) {
        let before = std::mem::replace(&mut self.agent, agent);
        let Some(member @ [id, _]) = self.member.filter(|_| before != agent) else { return };
        let [from, to] = [before, agent].map(|agent| agent.map(|agent| agent.position));
        world::with(|crowd: &mut Crowd| {
            crowd.grid.shift(member, from, to);
            match agent {
                Some(agent) => crowd.agents.insert(id, agent),
                None => crowd.agents.remove(&id),
            }
        });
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

    fn neighbours(&self, feet: Vec3) -> Vec<Agent> {
        let Some([own, world]) = self.member.filter(|_| self.personal_space > 0.0) else { return Vec::new() };
        world::with(|crowd: &mut Crowd| {
            let near = crowd.grid.within(feet, self.personal_space).map(|(member, _)| member);
            near.filter(|[id, theirs]| *id != own && *theirs == world)
                .filter_map(|[id, _]| crowd.agents.get(&id).copied())
                .collect()
        })
    }

    /// Others must not steer it into a wall or off a ledge.
    fn kept_on_mesh(&self, character: &Gd<RustCharacterController>, heading: Vec3, feet: Vec3) -> Vec3 {
        let wanted = feet + heading.normalize_or_zero() * SWERVE_REACH;
        let mut map = Map::around(&character.clone().upcast()).filter(|_| self.has_mesh);
        let nearest = map.as_mut().and_then(|map| map.nearest(wanted.to_engine()));
        nearest.map_or(heading, |point| {
            let point = point + (wanted - point).with_y(0.0).clamp_length_max(MESH_SLACK);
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

//! A stand-in for a physics engine: a capsule among lines in the ZY plane, each extruded along X.

use glam::{Vec2, Vec3};
use rust_character_core::actions::{Action, InputTable};
use rust_character_core::body::{Body, BodyId, Carrier, Contact, Contacts, Physics, Pushable, Slide, Sweep};
use rust_character_core::character::{Character, Rules, Speeds, Tick};
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;
use rust_character_core::movement::MovementDetail;
use rust_character_core::movement::traversal::Landmarks;
use rust_character_core::settings::movement::Settings;

const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
const MARGIN: f32 = 0.001;

pub struct World {
    outline: Vec<Vec2>,
    pub position: Vec3,
}

fn side_view(vector: Vec3) -> Vec2 {
    Vec2::new(vector.z, vector.y)
}

fn in_space(point: Vec2, x: f32) -> Vec3 {
    Vec3::new(x, point.y, point.x)
}

fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
}

impl World {
    fn lines(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.outline.windows(2).map(|pair| [pair[0], pair[1]])
    }

    /// The contacts nearer than `gap` that oppose `motion`.
    fn touching(&self, position: Vec3, motion: Vec3, gap: f32) -> Contacts {
        let axis = [RADIUS, HEIGHT - RADIUS].map(|height| side_view(position) + Vec2::Y * height);
        let contact = |line: [Vec2; 2]| {
            let from_axis = axis.map(|end| (end, nearest_on(line, end)));
            let pairs = from_axis.into_iter().chain(line.map(|end| (nearest_on(axis, end), end)));
            let (own, other) = pairs.min_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)))?;
            let normal = in_space((own - other).normalize(), 0.0);
            let contact = Contact { point: in_space(other, position.x), normal, body: BodyId(1) };
            (own.distance(other) < RADIUS + gap && normal.dot(motion) < -1e-7).then_some(contact)
        };
        self.lines().filter_map(contact).take(6).collect()
    }
}

impl Body for World {
    fn id(&self) -> BodyId {
        BodyId(u64::MAX)
    }

    fn first_surface(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        self.ray(from, to)
    }

    fn position(&self) -> Vec3 {
        self.position
    }

    fn place(&mut self, position: Vec3) {
        self.position = position;
    }

    fn slide(&mut self, mut velocity: Vec3, dt: f32, _keeps_speed: bool) -> Slide {
        let (physics, mut slide, mut motion) = (Physics::default(), Slide::default(), velocity * dt);
        for _ in 0..3 {
            let sweep = self.sweep(self.position, motion, None);
            self.position += sweep.travel;
            motion -= sweep.travel;
            for contact in sweep.contacts {
                if physics.is_walkable(contact.normal) {
                    slide.floor_normal = Some(contact.normal);
                    let across = physics.flat(motion);
                    motion = across - Vec3::Y * across.dot(contact.normal) / contact.normal.y;
                } else {
                    (motion.z, velocity.z) = (0.0, 0.0);
                    motion = if motion.y < 0.0 { motion.reject_from(contact.normal) } else { motion };
                    let _ = slide.walls.try_push(contact);
                }
            }
        }
        Slide { velocity, ..slide }
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3, _: Option<BodyId>) -> Sweep {
        let is_blocked = |share: f32| !self.touching(from + motion * share, motion, MARGIN).is_empty();
        let pieces = (motion.length() / 0.05).ceil().max(1.0);
        let Some(piece) = (1..=pieces as usize).find(|piece| is_blocked(*piece as f32 / pieces)) else {
            return Sweep { travel: motion, contacts: Contacts::new() };
        };
        let (mut free, mut blocked) = ((piece - 1) as f32 / pieces, piece as f32 / pieces);
        for _ in 0..12 {
            let middle = (free + blocked) / 2.0;
            *if is_blocked(middle) { &mut blocked } else { &mut free } = middle;
        }
        Sweep { travel: motion * free, contacts: self.touching(from + motion * blocked, motion, MARGIN) }
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        let (origin, along) = (side_view(from), side_view(to - from));
        let hits = self.lines().filter_map(|[start, end]| {
            let crossing = along.perp_dot(end - start);
            let [on_ray, on_line] =
                [end - start, along].map(|other| (start - origin).perp_dot(other) / crossing);
            ((0.0..=1.0).contains(&on_ray) && (0.0..=1.0).contains(&on_line))
                .then_some((on_ray, (end - start).perp()))
        });
        let (share, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Contact {
            point: from.lerp(to, share),
            normal: in_space(normal.normalize(), 0.0),
            body: BodyId(1),
        })
    }

    fn is_fixed(&mut self, _: BodyId) -> bool {
        true
    }

    fn mark_on_floor(&mut self) {}

    fn carrier(&mut self, _: BodyId, _: Vec3) -> Option<Carrier> {
        None
    }

    fn forget_floor(&mut self) {}

    fn is_character(&mut self, _: BodyId) -> bool {
        false
    }

    /// It has no ceilings.
    fn has_room(&mut self, position: Vec3, _: f32) -> bool {
        self.sweep(position, Vec3::ZERO, None).travel == Vec3::ZERO
    }

    fn pushable(&mut self, _: BodyId) -> Option<Pushable> {
        None
    }

    fn push(&mut self, _: BodyId, _: Vec3) {}
}

/// A character at the origin of a world.
pub struct Game {
    pub character: Character,
    pub world: World,
    pub settings: Settings,
    pub table: InputTable,
    pub actions: Vec<Action>,
    pub events: Events,
    pub landmarks: Landmarks,
    pub detail: MovementDetail,
    pub dt: f32,
}

impl Game {
    /// The ground is level up to z = 1, follows `outline` from there, and is level again after it.
    pub fn on(outline: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = vec![Vec2::new(-200.0, 0.0), Vec2::X];
        points.extend(outline.into_iter().map(|point| point + Vec2::X));
        points.extend(points.last().map(|last| last.with_x(200.0)));
        let world = World { outline: points, position: Vec3::Y * MARGIN };
        let (character, settings, table, actions, events) = Default::default();
        let mut game = Self {
            character,
            world,
            settings,
            table,
            actions,
            events,
            landmarks: Landmarks::default(),
            detail: MovementDetail::Exact,
            dt: 1.0 / 60.0,
        };
        game.step(Intent::default());
        game
    }

    pub fn flat() -> Self {
        Self::on([])
    }

    pub fn stairs(steps: u8, riser: f32, tread: f32) -> Self {
        let corners = |step: f32| [step, step + 1.0].map(|run| Vec2::new(run * tread, (step + 1.0) * riser));
        Self::on((0..steps).map(f32::from).flat_map(corners))
    }

    pub fn step(&mut self, intent: Intent) {
        let rules = Rules { settings: &self.settings, table: &self.table, actions: &self.actions };
        let speeds = Speeds::default().overridden_by(&self.settings);
        let tick = Tick {
            rules,
            physics: &Physics::default(),
            landmarks: Some(&self.landmarks),
            speeds,
            verdict: Default::default(),
            detail: self.detail,
            dt: self.dt,
        };
        self.character.plan(intent, tick, &mut self.world, &mut self.events);
        self.character.travel(tick, &mut self.world, &mut self.events);
    }

    /// What a script does between ticks.
    pub fn change<T>(&mut self, run: impl FnOnce(&mut Character, Rules, &mut Events) -> T) -> T {
        let rules = Rules { settings: &self.settings, table: &self.table, actions: &self.actions };
        run(&mut self.character, rules, &mut self.events)
    }

    /// Holds an intent, whose presses last one tick. Returns the greatest height reached.
    pub fn run(&mut self, mut intent: Intent, seconds: f32) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..(seconds / self.dt).round() as usize {
            self.step(intent);
            intent.forget_presses();
            highest = highest.max(self.position().y);
        }
        highest
    }

    pub fn position(&self) -> Vec3 {
        self.world.position
    }
}
